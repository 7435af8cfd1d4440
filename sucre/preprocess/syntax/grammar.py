"""A treebank's head rules and labelling rules. docs/markables.md describes their notation."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.words.lexicon import language_code
from sucre.preprocess.words.tags import recognize_tagset

Marks: TypeAlias = frozenset[str]
"""What is true of a constituent: its category, function tags and classes."""

_TERM = re.compile(r"(!?)((?:[a-z]+:)*)(.+)")
_PREFIX = re.compile(r"[a-z]+:")
_FUNCTION = re.compile(r"(?<=.)[-=]")
_CACHED = 1 << 16


class Pattern:
    """Terms that must all hold, like "NP|PP !-TMP in:VP"."""

    def __init__(self, text: str) -> None:
        terms = [_TERM.findall(term)[0] for term in text.split()]
        self.terms = [
            (bool(negated), frozenset(prefix + name for name in names.split("|")))
            for negated, prefix, names in terms
        ]

    def matches(self, marks: Marks) -> bool:
        return all(marks.isdisjoint(names) == negated for negated, names in self.terms)


class HeadRule(NamedTuple):
    rightmost: bool
    child: Pattern


class Grammar:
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
        self._asked = self._marks_asked_for()
        # Few sets of marks occur, so each question is answered once.
        self.word_marks = lru_cache(_CACHED)(self._word_marks)
        self.phrase_marks = lru_cache(_CACHED)(self._phrase_marks)
        self.head_rules = lru_cache(_CACHED)(self._head_rules)
        self.relation = lru_cache(_CACHED)(self._relation)
        self.prefixed = lru_cache(_CACHED)(self._prefixed)

    def _word_marks(self, tag: str, word: str | None) -> Marks:
        """A tag like N[soort,ev] gives N, .soort and .ev."""
        category, *details = re.split(r"(?<=\w)[\[(,]", tag.rstrip("])") or tag)
        lists = [name for name, words in self._listed.items() if word in words]
        return self._classified(["word", category, *(f".{each}" for each in details), *lists])

    def _phrase_marks(self, label: str, children: frozenset[Marks]) -> Marks:
        """A label like NP-SBJ gives NP and -SBJ."""
        category, *functions = _FUNCTION.split(label)
        below = [mark for child in children for mark in self.prefixed("has:", child)]
        return self._classified([category, *(f"-{each}" for each in functions), *below])

    def _head_rules(self, phrase: Marks) -> list[HeadRule]:
        return [rule for pattern, rule in self._heads if pattern.matches(phrase)]

    def _relation(self, dependent: Marks, side: str, *context: Marks) -> str:
        marks = dependent.union([side], *context)
        return next((label for label, pattern in self._labels if pattern.matches(marks)), "dep")

    def _prefixed(self, prefix: str, marks: Marks) -> Marks:
        return self._asked.intersection(prefix + mark for mark in marks)

    def _classified(self, given: Iterable[str]) -> Marks:
        marks = frozenset(given)
        for name, pattern in self._classes.items():
            if pattern.matches(marks):
                marks |= {name}
        return marks

    def _marks_asked_for(self) -> Marks:
        """Each mark that a rule names, with every shorter form: in:has:NP needs has:NP."""
        patterns = [*self._classes.values(), *(pattern for _, pattern in self._labels)]
        patterns += [each for phrase, rule in self._heads for each in (phrase, rule.child)]
        named = {mark for pattern in patterns for _, marks in pattern.terms for mark in marks}
        return frozenset(
            mark[prefix.start() :] for mark in named for prefix in _PREFIX.finditer(mark)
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
