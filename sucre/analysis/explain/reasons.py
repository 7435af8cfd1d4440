"""From a resolver's shares to the few reasons worth reading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sucre.analysis.explain.records import Reason
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array
from sucre.fdl.program import Rule
from sucre.fdl.vectorized.evaluator import Frame
from sucre.learning.inspection import features_of, tree_rules
from sucre.learning.pairwise.scorer import Pairwise
from sucre.learning.scorer import Linker
from sucre.resolver.clustering.rule_engine import CONSTRAINTS
from sucre.resolver.resolver import StagedResolver

OTHERS = "(all others)"
_WEIGHTED = ("promote", "demote")


@dataclass(frozen=True)
class Depth:
    """How many candidates to list, for how many of them to give reasons, and how many reasons."""

    candidates: int = 5
    explained: int = 3
    reasons: int = 8

    def __post_init__(self) -> None:
        if min(self.candidates, self.explained, self.reasons) < 1:
            raise SucreError("the numbers of candidates and of reasons must be at least 1")


def _by_heading(rules: Sequence[Rule]) -> dict[str, Rule]:
    return {f"{rule.kind} {rule.name}": rule for rule in rules}


def link_reasons(
    resolver: StagedResolver, frame: Frame, shares: Mapping[str, Array], most: int
) -> Iterator[list[Reason]]:
    """For each link of the frame: the rules that decide outright, then the largest shares.

    A share in brackets belongs to no feature. It is always listed, on top of the `most` others.
    """
    rules = _by_heading(resolver.rules)
    features = features_of(resolver.linker) if resolver.linker else {}
    deciding = [name for name in shares if name in rules and rules[name].kind in CONSTRAINTS]
    access = [name for name in shares if name in rules and rules[name].kind == "access"]
    names = [name for name in shares if name not in rules or rules[name].kind in _WEIGHTED]
    table = np.array([shares[name] for name in names]).reshape(len(names), frame.size).T
    largest_first = np.argsort(-abs(table), axis=1, kind="stable")
    bracketed = np.array([name.startswith("(") for name in names], dtype=bool)[largest_first]
    listed = bracketed | (np.cumsum(~bracketed, axis=1) <= most)

    @cache
    def values(name: str) -> list[Any]:
        return list(frame.python(features[name].tree).tolist())

    def reason(link: int, name: str, share: float) -> Reason:
        if name in rules:
            return Reason(name, share / rules[name].weight, share)
        return Reason(name, values(name)[link] if name in features else None, share)

    for link, row in enumerate(table):
        columns, others = largest_first[link, listed[link]], largest_first[link, ~listed[link]]
        reasons = [Reason(name, True, None) for name in deciding if shares[name][link]]
        if not any(shares[name][link] for name in access):
            reasons += [Reason(name, False, None) for name in access]
        reasons += [reason(link, names[c], float(row[c])) for c in columns if row[c]]
        if row[others].any():
            reasons.append(Reason(OTHERS, None, float(row[others].sum())))
        yield reasons


def tree_paths(linker: Linker | None, frame: Frame) -> list[list[str]]:
    """Each link's tests, if the linker is a decision tree."""
    rules = tree_rules(linker)
    if not rules or not isinstance(linker, Pairwise) or not frame.size:
        return [[] for _ in range(frame.size)]
    return list(map(rules.path, linker.encoder.encode(frame)))
