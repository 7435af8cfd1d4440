"""Greedy forward selection of features, by what each adds to a resolver's scores.

Every expression of the grammar is screened once. Each step then screens the most promising again,
joins their best tests by `&&`, fits a shortlist exactly, and adds the winner to the scores, so that
the next feature must explain other errors. One fold of the documents takes no part in that. Each
winner must gain there too, since the best of a thousand always looks good where it was chosen.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from sucre.analysis.discovery.classes import MISSING, Classes, classify, label
from sucre.analysis.discovery.grammar import Expression, joined
from sucre.analysis.discovery.judged_links import Quotation
from sucre.analysis.discovery.residuals import Residuals, Stage
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.evaluation.bootstrap import Difference
from sucre.fdl.tree import Node
from sucre.learning.listwise import softmax
from sucre.learning.supervision import FOLDS

_RESERVED, _SEARCHED = 0, range(1, FOLDS)
_AT_ONCE, _KEPT, _SHORTLIST = 100, 300, 6
_TESTED, _CONJUNCTIONS = 40, 10
_COST_OF_TERM = 0.01
"""The share of its gain that an expression gives up for each term, so that short ones win ties."""
_REJECTIONS = 5

Compile = Callable[[str], Node | None]
"""Gives None for an expression that cannot be used."""


class Evidence(NamedTuple):
    """The value on whose links the resolver is most mistaken."""

    value: str
    found: int
    """The anaphors whose true antecedent is among those links."""
    expected: int
    """How many the resolver's probabilities add up to."""


class Suggestion(NamedTuple):
    name: str
    expression: str
    gain: Difference
    """The percentage of the remaining loss that it removes on the reserved documents."""
    evidence: Evidence
    example: Quotation
    example_value: str
    example_corefers: bool

    def as_dict(self) -> dict[str, Any]:
        example = {"value": self.example_value, "coreferent": self.example_corefers}
        return {
            "name": self.name,
            "expression": self.expression,
            "gain": self.gain._asdict(),
            "evidence": self.evidence._asdict(),
            "example": self.example._asdict() | example,
        }


@dataclass(frozen=True)
class Suggestions:
    run: str
    documents: int
    expressions: int
    """How many were tried."""
    features: list[Suggestion]

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "features": [each.as_dict() for each in self.features]}


@dataclass
class _Candidate:
    expression: Expression
    tree: Node
    classes: Classes
    promise: float = 0.0
    """Its gain as it was last screened."""

    def discounted(self, gain: float) -> float:
        return gain / (1 + _COST_OF_TERM * self.tree.size)


def _weight_gains(gradient: Array, hessian: Array) -> Array:
    """Roughly, what one weight would gain on each set of links, from their summed derivatives."""
    return np.asarray(gradient**2 / (hessian + abs(gradient) / 2 + 1))


class Search:
    def __init__(
        self, residuals: Residuals, compile: Compile, known: Iterable[Node], progress: Progress
    ) -> None:
        """`known` are the features that the resolver has already."""
        self._residuals, self._compile, self._progress = residuals, compile, progress
        self._table, self._seen = residuals.table, set(known)
        self._searched = residuals.folds != _RESERVED
        self._pool: list[_Candidate] = []
        self.tried = 0

    def screen(self, expressions: Iterable[Expression]) -> None:
        """Keeps the most promising, whose values then stay in memory."""
        listed = list(expressions)
        with self._progress.stage("Trying expressions", len(listed)) as advance:
            for start in range(0, len(listed), _AT_ONCE):
                batch = listed[start : start + _AT_ONCE]
                self._admit(batch)
                for _ in batch:
                    advance()

    def select(self) -> Iterator[Suggestion]:
        """The best feature, then the best one given that, and so on while they are confirmed."""
        rejections = 0
        while self._pool and rejections < _REJECTIONS:
            self._admit(list(self._conjunctions()))
            shortlist = self._pool[:_SHORTLIST]
            stages = [self._residuals.stage(each.classes, _RESERVED) for each in shortlist]
            gains = [self._residuals.gain(stage, _SEARCHED).value for stage in stages]
            best = int(np.argmax([*map(_Candidate.discounted, shortlist, gains)]))
            winner, stage = self._pool.pop(best), stages[best]
            gain, overall = self._residuals.gain(stage, [_RESERVED]), self._residuals.gain(stage)
            if min(gains[best], gain.value) > 0 and overall.is_significant:
                yield self._describe(winner, stage, gain)
            else:
                rejections += 1
            # Even if it was rejected, or its near-duplicates would each get another chance.
            self._residuals.add(winner.classes, _RESERVED)
            self._screen_again()

    def _admit(self, expressions: Iterable[Expression]) -> None:
        """Screen those that compile, are new and vary, and keep the pool in order of promise."""
        trees: dict[Node, Expression] = {}
        for expression in expressions:
            if (tree := self._compile(expression.source)) and tree not in self._seen:
                self._seen.add(tree)
                trees[tree] = expression
        self.tried += len(trees)
        for tree, classes in zip(trees, self._residuals.encode(list(trees)), strict=True):
            if np.ptp(classes.of_links):
                self._pool.append(candidate := _Candidate(trees[tree], tree, classes))
                self._update(candidate)
        self._pool = nlargest(_KEPT, self._pool, key=attrgetter("promise"))

    def _update(self, candidate: _Candidate) -> None:
        candidate.promise = candidate.discounted(
            self._residuals.screen(candidate.classes, _RESERVED)
        )

    def _screen_again(self) -> None:
        """Lazily: a new feature seldom raises another's gain, so the old one is an upper bound."""
        best: list[float] = []
        for candidate in self._pool:
            if len(best) == 2 * _SHORTLIST and candidate.promise < best[-1]:
                break
            self._update(candidate)
            best = nlargest(2 * _SHORTLIST, [*best, candidate.promise])
        self._pool.sort(key=attrgetter("promise"), reverse=True)

    def _conjunctions(self) -> Iterator[Expression]:
        """The pairs of tests that explain more together than either does alone."""
        tests = [test for each in self._pool[:_TESTED] for test in self._tests(each)]
        if len(tests) < 2:
            return
        holds = np.array([mask[self._searched] for _, mask in tests], dtype=np.float32)
        gradient, hessian = (
            (holds * each[self._searched].astype(np.float32)) @ holds.T
            for each in (self._residuals.gradient, self._residuals.hessian)
        )
        gains = _weight_gains(gradient, hessian)
        together = np.triu(gains - np.maximum.outer(gains.diagonal(), gains.diagonal()), 1)
        for place in np.argsort(-together, axis=None, kind="stable")[:_CONJUNCTIONS]:
            if together.flat[place] > 0:
                first, second = (tests[each][0] for each in divmod(place, len(tests)))
                name = joined(first.name, "and", second.name)
                yield Expression(name, f"{first.source} && {second.source}")

    def _tests(self, candidate: _Candidate) -> Iterator[tuple[Expression, Array]]:
        """A condition that picks the candidate's most telling links, and where it holds."""
        (name, source), tree, classes = candidate.expression, candidate.tree, candidate.classes
        if tree.op in ("and", "same") or tree.type.kind == "text":  # too long, or of rare values
            return
        number = self._most_mistaken(classes, self._searched)
        holds = classes.of_links == number
        value = self._table.value(tree, int(holds.argmax()))
        if isinstance(value, bool):
            yield Expression(*((name, source) if value else (f"not_{name}", f"!({source})"))), holds
        elif isinstance(value, str) and value.isprintable():
            yield Expression(joined(name, value), f"{source} == {label(value)}"), holds
        elif isinstance(value, float) and classes.edges is not None and len(classes.edges):
            low = number <= len(classes.edges) / 2 + 0.5
            edge = float(classes.edges[number - (1 if low else 2)])
            holds = (classes.of_links <= number) if low else (classes.of_links >= number)
            test = f"{source} {'<=' if low else '>'} {label(edge)}"
            named = Expression(joined("low" if low else "high", name), test)
            yield named, holds & (classes.of_links != MISSING)

    def _most_mistaken(self, classes: Classes, rows: Array | slice) -> int:
        """The class, if possible not the missing one, whose weight would gain most."""
        gradient, hessian = (
            np.bincount(classes.of_links[rows], each[rows], classes.size)
            for each in (self._residuals.gradient, self._residuals.hessian)
        )
        gains = _weight_gains(gradient, hessian)
        return 1 + int(gains[1:].argmax()) if gains[1:].any() else MISSING

    def _describe(self, winner: _Candidate, stage: Stage, gain: Difference) -> Suggestion:
        residuals, tree = self._residuals, winner.tree
        classes = classify(values := self._table.values([tree])[0])
        of_class = classes.of_links == self._most_mistaken(classes, slice(None))
        before, after = (
            softmax(scores, residuals.loss.starts)
            for scores in (residuals.scores, residuals.scores + stage.shifts)
        )
        expected = before[of_class].sum()
        found = expected - residuals.gradient[of_class].sum()
        value = self._table.describe(tree, values, of_class)
        # The example is a missed link that the feature raises most, or a wrong one that it lowers.
        if corefers := found > expected:
            errors, change = self._table.column(lambda each: each.missed), after - before
        else:
            errors = self._table.column(lambda each: each.made & ~each.coreferent)
            change = before - after
        row = int(
            np.argmax(change + errors + 2 * (residuals.loss.labels == corefers) + 8 * of_class)
        )
        return Suggestion(
            *winner.expression,
            gain,
            Evidence(value, round(found), round(expected)),
            self._table.quote(row),
            label(self._table.value(tree, row)),
            bool(residuals.loss.labels[row]),
        )
