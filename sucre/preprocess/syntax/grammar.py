"""A treebank's Collins-style head rules, and its rules for dependency labels.

docs/languages.md describes their notation.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.words.lexicon import language_code
from sucre.preprocess.words.tags import recognize_tagset

Properties: TypeAlias = frozenset[str]
"""What a pattern can test of a constituent: its category, function tags and classes."""

_TERM = re.compile(r"(!?)((?:[a-z]+:)*)(.+)")
_PREFIX = re.compile(r"[a-z]+:")
_FUNCTION = re.compile(r"(?<=.)[-=]")
_CACHE_SIZE = 1 << 16


class Pattern:
    """A conjunction of tests on a constituent's properties, such as "NP|PP !-TMP in:VP"."""

    def __init__(self, text: str) -> None:
        terms = [_TERM.findall(term)[0] for term in text.split()]
        self.terms = [
            (bool(negated), frozenset(prefix + name for name in names.split("|")))
            for negated, prefix, names in terms
        ]

    def matches(self, properties: Properties) -> bool:
        return all(properties.isdisjoint(names) == negated for negated, names in self.terms)


class HeadRule(NamedTuple):
    """The head is the leftmost, or the rightmost, child that matches."""

    rightmost: bool
    child: Pattern


class Grammar:
    """One file of data/grammars."""

    def __init__(self, name: str, source: dict[str, Any]) -> None:
        self.name = name
        self._listed = {each: frozenset(text.split()) for each, text in source["words"].items()}
        self.words = frozenset().union(*self._listed.values())
        self._classes = {each: Pattern(text) for each, text in source["classes"].items()}
        self._heads = [
            (Pattern(phrase), HeadRule(side == "right", Pattern(child)))
            for phrase, side, child in source["heads"]
        ]
        self._labels = [(label, Pattern(text)) for label, text in source["labels"]]
        self._used_prefixed = self._prefixed_in_rules()
        # Few distinct sets of properties occur, so the rules are matched once for each.
        self.word_properties = lru_cache(_CACHE_SIZE)(self._word_properties)
        self.phrase_properties = lru_cache(_CACHE_SIZE)(self._phrase_properties)
        self.head_rules = lru_cache(_CACHE_SIZE)(self._head_rules)
        self.relation = lru_cache(_CACHE_SIZE)(self._relation)
        self.prefixed = lru_cache(_CACHE_SIZE)(self._prefixed)

    def _word_properties(self, tag: str, word: str | None) -> Properties:
        """A tag like N[soort,ev] gives N, .soort and .ev."""
        category, *details = re.split(r"(?<=\w)[\[(,]", tag.rstrip("])") or tag)
        lists = [name for name, words in self._listed.items() if word in words]
        return self._with_classes(["word", category, *(f".{each}" for each in details), *lists])

    def _phrase_properties(self, label: str, children: frozenset[Properties]) -> Properties:
        """A label like NP-SBJ gives NP and -SBJ."""
        category, *functions = _FUNCTION.split(label)
        below = [each for child in children for each in self.prefixed("has:", child)]
        return self._with_classes([category, *(f"-{each}" for each in functions), *below])

    def _head_rules(self, phrase: Properties) -> list[HeadRule]:
        return [rule for pattern, rule in self._heads if pattern.matches(phrase)]

    def _relation(self, dependent: Properties, side: str, *context: Properties) -> str:
        """The label of the first rule that matches a dependent on this side of its head."""
        properties = dependent.union([side], *context)
        return next((label for label, test in self._labels if test.matches(properties)), "dep")

    def _prefixed(self, prefix: str, properties: Properties) -> Properties:
        """A neighbour's properties with a prefix ("in:NP"); only those that some rule tests."""
        return self._used_prefixed.intersection(prefix + each for each in properties)

    def _with_classes(self, given: Iterable[str]) -> Properties:
        """These properties, and the name of every class whose pattern they match."""
        properties = frozenset(given)
        for name, pattern in self._classes.items():
            if pattern.matches(properties):
                properties |= {name}
        return properties

    def _prefixed_in_rules(self) -> Properties:
        """Each prefixed property in the rules, and its shorter forms: in:has:NP needs has:NP."""
        patterns = [*self._classes.values(), *(pattern for _, pattern in self._labels)]
        patterns += [each for phrase, rule in self._heads for each in (phrase, rule.child)]
        named = {each for pattern in patterns for _, names in pattern.terms for each in names}
        return frozenset(
            each[prefix.start() :] for each in named for prefix in _PREFIX.finditer(each)
        )


@cache
def grammar_named(name: str) -> Grammar:
    return Grammar(name, resources.load("grammars", name))


def grammar_for(document: Document) -> Grammar | None:
    """The grammar named after the document's tag set, or else the one for its language."""
    shipped = resources.names("grammars")
    language = language_code(document.features.get("language"))
    names = [name for name in shipped if resources.load("grammars", name)["language"] == language]
    if (tagset := recognize_tagset(document.words["xpos"])) in shipped:
        names = [tagset]
    return grammar_named(names[0]) if names else None


def required_grammar(document: Document) -> Grammar:
    if grammar := grammar_for(document):
        return grammar
    raise SucreError(
        f"{document.name}: no head rules fit the tags of its trees; there are rules for "
        f"{', '.join(resources.names('grammars'))}. `sucre annotate --pipeline SPACY_MODEL` "
        "gives it dependencies instead"
    )
