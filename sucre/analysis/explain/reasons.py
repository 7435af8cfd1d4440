"""Choosing the few features and rules that best account for each link's score."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from sucre.analysis.explain.records import Reason, ReasonKind
from sucre.corpus.table import Array
from sucre.fdl.program import Feature, Rule, RuleKind
from sucre.fdl.vectorized.evaluator import Frame
from sucre.learning.scorer import Remainder

_OUTRIGHT = {RuleKind.DEMOLISH: ReasonKind.DEMOLISHED, RuleKind.CERTIFY: ReasonKind.CERTIFIED}


def link_reasons(
    frame: Frame,
    features: Sequence[Feature],
    shares: Mapping[str, Array],
    rule_values: Mapping[Rule, Array],
    most: int,
) -> Iterator[list[Reason]]:
    """For each link of the frame: the rules that decide outright, then the `most` largest shares.

    A `Remainder` is always listed, and does not count towards those.
    """
    trees = {feature.name: feature.tree for feature in features}
    outright = [rule for rule in rule_values if rule.kind in _OUTRIGHT]
    access = [rule for rule in rule_values if rule.kind is RuleKind.ACCESS]
    weighted = [rule for rule in rule_values if rule.kind in (RuleKind.PROMOTE, RuleKind.DEMOTE)]
    terms: list[Rule | str] = [*weighted, *shares]
    rows = [*map(rule_values.__getitem__, weighted), *shares.values()]
    table = np.array(rows).reshape(len(terms), frame.size).T
    largest_first = np.argsort(-abs(table), axis=1, kind="stable")
    remainders = np.array([isinstance(each, Remainder) for each in terms], bool)[largest_first]
    listed = remainders | (np.cumsum(~remainders, axis=1) <= most)

    @cache
    def values(name: str) -> list[Any]:
        return list(frame.python(trees[name]).tolist())

    def reason(link: int, term: Rule | str, share: float) -> Reason:
        if isinstance(term, Rule):
            return Reason(_heading(term), share / term.weight, share)
        if isinstance(term, Remainder):
            return Reason(term.value, None, share, ReasonKind.REMAINDER)
        return Reason(term, values(term)[link], share)

    for link, row in enumerate(table):
        columns, others = largest_first[link, listed[link]], largest_first[link, ~listed[link]]
        fired = (rule for rule in outright if rule_values[rule][link])
        reasons = [Reason(_heading(rule), True, None, _OUTRIGHT[rule.kind]) for rule in fired]
        if not any(rule_values[rule][link] for rule in access):
            reasons += [Reason(_heading(r), False, None, ReasonKind.INACCESSIBLE) for r in access]
        reasons += [reason(link, terms[c], float(row[c])) for c in columns if row[c]]
        if row[others].any():
            reasons.append(reason(link, Remainder.OTHERS, float(row[others].sum())))
        yield reasons


def _heading(rule: Rule) -> str:
    return f"{rule.kind} {rule.name}"
