"""Constituency-to-dependency conversion, by head rules, with Universal Dependencies labels."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.annotation import TREES_SUFFIX
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, integers, missing, objects
from sucre.preprocess.syntax.constituents import Constituent, constituent_trees
from sucre.preprocess.syntax.dependencies import Syntax, governors
from sucre.preprocess.syntax.grammar import Grammar, HeadRule, Pattern, Properties, grammar_for

_NO_PROPERTIES: Properties = frozenset()
_FALLBACK_RULES = [HeadRule(False, Pattern(text)) for text in ("!punctuation !coordinator", "")]
_SEPARATORS = ("coordinator", "comma")


class HeadedTrees(NamedTuple):
    trees: list[Constituent]
    governor: Array
    deprel: Array
    """Missing for a word that is in no tree."""


def derive_dependencies(document: Document) -> None:
    """Fill `governor` and `deprel` wherever a sentence has parse bits and no dependencies."""
    words = document.words
    if "parse" not in words or missing(words["parse"]).all():
        return
    parsed = Syntax(document).parsed
    if parsed.all() or (grammar := grammar_for(document)) is None:
        return
    derived = head_trees(document, grammar)
    words["governor"] = np.where(parsed, governors(words), derived.governor)
    words["deprel"] = np.where(parsed, words["deprel"], derived.deprel)
    if not parsed.any() and not missing(derived.deprel).all():
        document.features["annotation"] = grammar.name + TREES_SUFFIX


def head_trees(document: Document, grammar: Grammar) -> HeadedTrees:
    """The document's trees with a head on every constituent, and the dependencies that follow."""
    converter = _Converter(grammar, document.words["string"])
    trees = list(constituent_trees(document))
    for tree in trees:
        converter.link(tree)
    return HeadedTrees(trees, integers(converter.governors), objects(converter.relations))


class _Converter:
    """Collects each word's governor and relation, a tree at a time from the bottom up."""

    def __init__(self, grammar: Grammar, strings: Array) -> None:
        self.grammar = grammar
        self.listed = [word if word in grammar.words else None for word in map(str.lower, strings)]
        self.word_properties = [_NO_PROPERTIES] * len(strings)
        self.governors = [NO_ROW] * len(strings)
        self.relations: list[str | None] = [None] * len(strings)

    def link(self, tree: Constituent) -> None:
        for each in tree.bottom_up():
            if each.children:
                self._link_phrase(each)
            else:
                each.properties = self.grammar.word_properties(each.label, self.listed[each.head])
                self.word_properties[each.head] = each.properties
        self.relations[tree.head] = "root"

    def _link_phrase(self, phrase: Constituent) -> None:
        rule, head = self._find_head(phrase)
        conjuncts = _split_conjuncts(phrase.children, rule)
        if len(conjuncts) == 1:
            self._attach_children(phrase, head)
            return
        # Each conjunct of a flat coordination becomes a phrase, so that it can be a markable.
        phrase.children = [
            Constituent(phrase.label, each[0].begin, each[-1].end, each) for each in conjuncts
        ]
        for conjunct in phrase.children:
            self._attach_children(conjunct, self._find_head(conjunct)[1])
        first, *others = phrase.children
        phrase.head = first.head
        for conjunct in others:
            self.governors[conjunct.head], self.relations[conjunct.head] = first.head, "conj"

    def _find_head(self, phrase: Constituent) -> tuple[HeadRule, int]:
        """Set the phrase's properties. Returns the first rule that fits, and the head's index."""
        properties = [child.properties for child in phrase.children]
        phrase.properties = self.grammar.phrase_properties(phrase.label, frozenset(properties))
        if len(properties) == 1:
            return _FALLBACK_RULES[-1], 0
        places = range(len(properties))
        return next(
            (rule, place)
            for rule in self.grammar.head_rules(phrase.properties) + _FALLBACK_RULES
            for place in (reversed(places) if rule.rightmost else places)
            if rule.child.matches(properties[place])
        )

    def _attach_children(self, phrase: Constituent, head: int) -> None:
        """Make every other child's head word depend on that of the child at index `head`."""
        children, prefixed = phrase.children, self.grammar.prefixed
        phrase.head = children[head].head
        around = prefixed("in:", phrase.properties), prefixed("head:", children[head].properties)
        properties = [*(child.properties for child in children), _NO_PROPERTIES]
        earlier = _NO_PROPERTIES
        for place, child in enumerate(children):
            if place != head:
                self.governors[child.head] = phrase.head
                self.relations[child.head] = self.grammar.relation(
                    child.properties,
                    "before" if place < head else "after",
                    *around,
                    prefixed("word:", self.word_properties[child.head]),
                    prefixed("previous:", properties[place - 1]),
                    prefixed("next:", properties[place + 1]),
                    earlier,
                )
            earlier |= prefixed("follows:", child.properties)
        self._coordinate_modifiers(children, head)

    def _coordinate_modifiers(self, children: list[Constituent], head: int) -> None:
        """In "red and white wine", "white" is a conjunct of "red"."""
        for place in range(1, len(children) - 1):
            first, coordinator, second = children[place - 1 : place + 2]
            alike = "coordinator" in coordinator.properties and first.label == second.label
            if alike and abs(place - head) > 1:
                self.governors[coordinator.head] = second.head
                self.governors[second.head], self.relations[second.head] = first.head, "conj"


def _split_conjuncts(children: list[Constituent], rule: HeadRule) -> list[list[Constituent]]:
    """The children, grouped by conjunct; one group if the phrase is no coordination.

    They are split at each conjunction, or comma before one, with a possible head on both sides.
    """
    coordinators = [i for i, child in enumerate(children) if "coordinator" in child.properties]
    if not coordinators:
        return [children]
    heads = [place for place, child in enumerate(children) if rule.child.matches(child.properties)]
    possible, last_split = set(heads), min(coordinators[-1], heads[-1])
    conjuncts: list[list[Constituent]] = [[]]
    headed = False
    for place, child in enumerate(children):
        if headed and place <= last_split and not child.properties.isdisjoint(_SEPARATORS):
            conjuncts.append([])
            headed = False
        conjuncts[-1].append(child)
        headed |= place in possible
    coordinated = any(heads[0] < coordinator < heads[-1] for coordinator in coordinators)
    return conjuncts if coordinated else [children]
