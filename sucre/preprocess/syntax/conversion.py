"""The head of every constituent, and the dependency links that follow from the heads."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.annotation import TREES_SUFFIX
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, integers, missing, objects
from sucre.preprocess.syntax.constituents import Constituent, constituent_trees
from sucre.preprocess.syntax.dependencies import Syntax, governors
from sucre.preprocess.syntax.grammar import Grammar, HeadRule, Marks, Pattern, grammar_for

_NOBODY: Marks = frozenset()
_ANY_CHILD = [HeadRule(False, Pattern("!punctuation !coordinator")), HeadRule(False, Pattern(""))]


class HeadedTrees(NamedTuple):
    trees: list[Constituent]
    governor: Array
    deprel: Array
    """Missing for a word that is in no tree."""


def derive_dependencies(document: Document) -> None:
    """Fill `governor` and `deprel` wherever a sentence has parse bits and no dependencies."""
    words = document.words
    if missing(words["parse"]).all():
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
    linker = _Linker(grammar, document.words["string"])
    trees = list(constituent_trees(document))
    for tree in trees:
        linker.link(tree)
    return HeadedTrees(trees, integers(linker.governors), objects(linker.relations))


class _Linker:
    def __init__(self, grammar: Grammar, strings: Array) -> None:
        self.grammar = grammar
        self.listed = [word if word in grammar.words else None for word in map(str.lower, strings)]
        self.word_marks = [_NOBODY] * len(strings)
        self.governors = [NO_ROW] * len(strings)
        self.relations: list[str | None] = [None] * len(strings)

    def link(self, tree: Constituent) -> None:
        for each in tree.bottom_up():
            if each.children:
                self._link_phrase(each)
            else:
                each.marks = self.grammar.word_marks(each.label, self.listed[each.head])
                self.word_marks[each.head] = each.marks
        self.relations[tree.head] = "root"

    def _link_phrase(self, phrase: Constituent) -> None:
        rule, head = self._find_head(phrase)
        conjuncts = _conjuncts(phrase.children, rule)
        if len(conjuncts) == 1:
            self._attach_children(phrase, head)
            return
        # Flat conjuncts get brackets of their own, so that each can be a markable.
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
        """Mark the phrase. The first rule that finds a child, and that child's place."""
        marks = [child.marks for child in phrase.children]
        phrase.marks = self.grammar.phrase_marks(phrase.label, frozenset(marks))
        if len(marks) == 1:
            return _ANY_CHILD[-1], 0
        places = range(len(marks))
        return next(
            (rule, place)
            for rule in self.grammar.head_rules(phrase.marks) + _ANY_CHILD
            for place in (reversed(places) if rule.rightmost else places)
            if rule.child.matches(marks[place])
        )

    def _attach_children(self, phrase: Constituent, head: int) -> None:
        children, prefixed = phrase.children, self.grammar.prefixed
        phrase.head = children[head].head
        around = prefixed("in:", phrase.marks), prefixed("head:", children[head].marks)
        marks = [*(child.marks for child in children), _NOBODY]
        earlier = _NOBODY
        for place, child in enumerate(children):
            if place != head:
                self.governors[child.head] = phrase.head
                self.relations[child.head] = self.grammar.relation(
                    child.marks,
                    "before" if place < head else "after",
                    *around,
                    prefixed("word:", self.word_marks[child.head]),
                    prefixed("previous:", marks[place - 1]),
                    prefixed("next:", marks[place + 1]),
                    earlier,
                )
            earlier |= prefixed("follows:", child.marks)
        self._join_modifiers(children, head)

    def _join_modifiers(self, children: list[Constituent], head: int) -> None:
        """In "red and white wine", "white" is a conjunct of "red"."""
        for place in range(1, len(children) - 1):
            first, joint, second = children[place - 1 : place + 2]
            alike = "coordinator" in joint.marks and first.label == second.label
            if alike and abs(place - head) > 1:
                self.governors[joint.head] = second.head
                self.governors[second.head], self.relations[second.head] = first.head, "conj"


def _conjuncts(children: list[Constituent], rule: HeadRule) -> list[list[Constituent]]:
    """The children, cut at each conjunction or earlier comma with a possible head on both sides."""
    joints = [place for place, child in enumerate(children) if "coordinator" in child.marks]
    if not joints:
        return [children]
    heads = [place for place, child in enumerate(children) if rule.child.matches(child.marks)]
    possible, last_joint = set(heads), min(joints[-1], heads[-1])
    conjuncts: list[list[Constituent]] = [[]]
    headed = False
    for place, child in enumerate(children):
        if headed and place <= last_joint and not child.marks.isdisjoint(("coordinator", "comma")):
            conjuncts.append([])
            headed = False
        conjuncts[-1].append(child)
        headed |= place in possible
    coordinated = any(heads[0] < joint < heads[-1] for joint in joints)
    return conjuncts if coordinated else [children]
