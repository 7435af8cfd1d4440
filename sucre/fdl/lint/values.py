"""The values that an expression can take, as far as its tree and the database tell."""

from collections.abc import Callable, Collection, Iterable
from enum import IntEnum
from math import inf
from typing import NamedTuple

from sucre.fdl.lexicons import Lexicon
from sucre.fdl.morphology import feature_value
from sucre.fdl.tree import M1, M2, NUMBER, Node, node, origin

StoredValues = Callable[[str, str], Collection[object]]
"""Gives the distinct values in a level's column."""

STANDARD_VALUES = {
    "deprel": """
        nsubj obj iobj obl nmod amod advmod det case compound conj cc appos acl advcl ccomp xcomp
        csubj cop aux mark nummod flat expl punct root clf dep discourse dislocated fixed goeswith
        list orphan parataxis reparandum vocative acl:relcl advcl:relcl aux:pass cc:preconj
        compound:prt csubj:outer csubj:pass det:poss det:predet expl:impers expl:pass expl:pv
        flat:name nmod:poss nmod:tmod nmod:unmarked nsubj:outer nsubj:pass obl:agent obl:arg
        obl:npmod obl:tmod obl:unmarked""",
    "upos": "NOUN PROPN PRON VERB AUX ADJ ADV ADP DET NUM CCONJ SCONJ PART INTJ PUNCT SYM X",
    "case": """nominative accusative dative genitive vocative locative instrumental ablative
        partitive ergative absolutive""",
    "semantic_class": """person organization place time quantity event object animal substance
        abstract""",
}
"""Of open categories: those of Universal Dependencies, and those that preprocessing gives."""

_OTHER_RELATIONS = "dobj pobj subj sbj obj1 obj2 nsubjpass csubjpass auxpass acomp pcomp mod tmod"
"""Labels of other treebanks that look like misspelt ones of Universal Dependencies."""

_NEVER_NEGATIVE = ("count", "distinct", "overlap", "length", "abs", "edit_distance", "path_length")


class Basis(IntEnum):
    """How the values are known, from the least certain."""

    STORED, STANDARD, CLOSED = range(3)


class Values(NamedTuple):
    strings: tuple[str, ...]
    basis: Basis
    column: str = ""

    def may_be_of_other_scheme(self, value: str) -> bool:
        return self.column == "deprel" and (value.isupper() or value in _OTHER_RELATIONS.split())

    def describe(self, unnamed: str) -> str:
        more = ", ..." * (len(self.strings) > 4)
        return f"{self.column or unnamed} is one of ({', '.join(self.strings[:4])}{more})"


def string_function(tree: Node) -> Callable[[str], str] | None:
    """For `lower`, `prefix` and `suffix`, which each leave their own results unchanged."""
    if tree.op not in ("prefix", "suffix"):
        return str.lower if tree.op == "lower" else None
    count = int(float(str(tree.args[1].value)))
    return lambda string: string[:count] if tree.op == "prefix" else string[-count:]


def string_values(tree: Node, stored: StoredValues) -> Values | None:
    """None if it may be any string."""
    tree = origin(tree)
    if tree.op == "constant":
        return Values((str(tree.value),), Basis.CLOSED)
    if tree.op == "column":
        return _column_values(tree, stored)
    if tree.op == "look_up" and isinstance(table := tree.value, Lexicon):
        return Values(tuple(dict.fromkeys(table.entries.values())), Basis.CLOSED, table.name)
    if tree.op == "morphology":
        return _feature_values(str(tree.value), stored)
    if tree.op in ("if", "coalesce"):
        return union(string_values(each, stored) for each in tree.args[tree.op == "if" :])
    if (function := string_function(tree)) and (given := string_values(tree.args[0], stored)):
        return Values(tuple(dict.fromkeys(map(function, given.strings))), given.basis)
    return None


def union(alternatives: Iterable[Values | None]) -> Values | None:
    given = list(alternatives)
    known = [each for each in given if each]
    if len(known) < len(given):
        return None
    strings = tuple(dict.fromkeys(string for each in known for string in each.strings))
    column = known[0].column if len({each.column for each in known}) == 1 else ""
    return Values(strings, min(each.basis for each in known), column)


def _column_values(tree: Node, stored: StoredValues) -> Values | None:
    if not (column := tree.type.category):
        return None
    if column.values:
        return Values(column.values, Basis.CLOSED, column.name)
    found = sorted(map(str, stored(tree.args[0].type.kind, column.name)))
    standard = STANDARD_VALUES.get(column.name, "").split()
    # A small corpus lacks some standard values, and one in another scheme lacks most.
    if standard and 2 * sum(each.partition(":")[0] in standard for each in found) >= len(found):
        return Values(tuple(dict.fromkeys([*standard, *found])), Basis.STANDARD, column.name)
    return Values(tuple(found), Basis.STORED, column.name) if found else None


def _feature_values(name: str, stored: StoredValues) -> Values | None:
    found = {feature_value(str(feats), name) for feats in stored("word", "feats")}
    strings = tuple(sorted(filter(None, found)))
    return Values(strings, Basis.STORED, f"feats.{name}") if strings else None


def difference_bounds(left: Node, right: Node) -> tuple[float, float]:
    """The least and the greatest that `left - right` can be. Of markables, that of their order."""
    in_order = [(M1, M2), (node("ordinal", NUMBER, M1), node("ordinal", NUMBER, M2))]
    if (left, right) in in_order:
        return -inf, -1
    if (right, left) in in_order:
        return 1, inf
    ours, theirs = _bounds(left), _bounds(right)
    return ours[0] - theirs[1], ours[1] - theirs[0]


def _bounds(tree: Node) -> tuple[float, float]:
    if tree.op == "constant" and isinstance(tree.value, float):
        return tree.value, tree.value
    if tree.op == "subtract":
        return difference_bounds(*tree.args)
    if (tree.op, tree.value) == ("column", "person") and tree.args[0].type.kind == "word":
        return 1, 3
    if tree.op == "number":
        return 0, 1
    return (1 if tree.op == "ordinal" else 0 if tree.op in _NEVER_NEGATIVE else -inf), inf
