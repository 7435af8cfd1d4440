"""Resolves one document again, and keeps the reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, Scored, entities_of
from sucre.corpus.table import Array, objects
from sucre.evaluation.errors import counterparts, previous_mentions
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.linker import Linker
from sucre.learning.links import roles
from sucre.pipeline.options import Match
from sucre.pipeline.reasons import Depth, link_reasons, tree_paths
from sucre.pipeline.resolvers import StagedResolver
from sucre.pipeline.run_errors import Decisions
from sucre.report.explanations import Candidate, Explanation, context, mention, short_text


class _Observed:
    """A linker with an evaluator of its own, which so keeps the entities that its features saw."""

    def __init__(self, linker: Linker, evaluator: Evaluator) -> None:
        self._linker, self._evaluator, self.state = linker, evaluator, linker.state
        self.scored: Scored | None = None

    def score(self, evaluator: Evaluator, blocks: Iterable[Links], *more: Any, **named: Any) -> Any:
        self.scored = self._linker.score(self._evaluator, blocks, *more, **named)
        return self.scored


class Explainer:
    def __init__(
        self,
        resolver: StagedResolver,
        key: Document,
        document: Document,
        match: Match,
        has_gold: bool,
        depth: Depth,
    ) -> None:
        """`document` has the markables to resolve."""
        self._resolver, self._depth, self._evaluator = resolver, depth, Evaluator(document)
        observed: Any = resolver.linker and _Observed(resolver.linker, self._evaluator)
        resolution = replace(resolver, linker=observed).link(document, explain=True)
        self._scored, self._firsts = resolution.scored, entities_of(resolution.antecedents)
        entities = objects(str(e + 1) if e >= 0 else None for e in resolution.entities.tolist())
        resolved = document.with_markables(document.markables.with_columns(entity=entities))
        mode = resolver.candidates.mode
        self.decisions = Decisions(key, resolved, resolution.antecedents, mode, match, has_gold)

        self.partners = counterparts(key, document, match)
        """The key's row for each markable."""
        self._gold_previous = previous_mentions(key.entity_numbers())
        alone = -1 - np.arange(len(self.partners))
        gold = np.append(key.entity_numbers(), NO_ROW)[self.partners]
        self._gold = np.where(self.partners == NO_ROW, alone, gold)
        self._nearest_mate = previous_mentions(self._gold)
        antecedents, anaphors = roles(document, mode)
        self._in_mode = anaphors & (previous_mentions(self._gold, antecedents) != NO_ROW)
        self._considered, self._in_window = self._reach(resolver.candidates.blocks(self._evaluator))
        self._survived = self._reach([observed.scored.links])[1] if observed else self._in_window

    def _reach(self, blocks: Iterable[Links]) -> tuple[Array, Array]:
        """For each anaphor: how many of these links it has, and its nearest correct antecedent."""
        counts, nearest = np.zeros_like(self._gold), np.full(len(self._gold), NO_ROW)
        for links in blocks:
            np.add.at(counts, links.second, 1)
            correct = links.take(links.coreferent(self._gold))
            np.maximum.at(nearest, correct.second, correct.first)
        return counts, nearest

    def _shown(self, anaphors: Array) -> Array:
        """The best links of these anaphors, with the chosen one and the best correct one."""
        links, confidence = self._scored[:2]
        chosen = self.decisions.antecedents[links.second] == links.first
        shown = chosen | (links.places(confidence) < self._depth.candidates)
        correct = np.flatnonzero(links.coreferent(self._gold))
        shown[correct[links.take(correct).places(confidence[correct]) == 0]] = True
        rows = np.flatnonzero(shown & np.isin(links.second, anaphors))
        order = (-links.first[rows], -confidence[rows], ~chosen[rows], links.second[rows])
        return rows[np.lexsort(order)]

    def _candidates(self, anaphors: Array) -> dict[int, list[Candidate]]:
        rows, decisions = self._shown(anaphors), self.decisions
        links, linker = self._scored.links.take(rows), self._resolver.linker
        correct = links.coreferent(self._gold)
        places = np.arange(len(rows)) - np.searchsorted(links.second, links.second)
        detailed = (places < self._depth.explained) | correct
        frame = self._evaluator.links(*links.take(detailed))
        shares = {name: each[rows[detailed]] for name, each in (self._scored.shares or {}).items()}
        reasons = link_reasons(self._resolver, frame, shares, self._depth.reasons)
        grounds = zip(reasons, tree_paths(linker, frame), strict=True)
        found: dict[int, list[Candidate]] = {}
        for place, (first, second) in enumerate(zip(*(e.tolist() for e in links), strict=True)):
            candidate = Candidate(
                mention(decisions.document, first),
                float(self._scored.confidence[rows[place]]),
                bool(decisions.antecedents[second] == first),
                bool(correct[place]) if decisions.has_gold else None,
                *(next(grounds) if detailed[place] else ([], [])),
            )
            found.setdefault(second, []).append(candidate)
        return found

    def _ruled_out(self, row: int, candidate: Candidate) -> str | None:
        """Which kind of rule, if any, closed this link."""
        kinds, links = {rule.kind for rule in self._resolver.rules}, self._scored.links
        if candidate.confidence > 0 or not kinds:
            return None
        own = slice(*np.searchsorted(links.second, [row, row + 1]))

        def holds(kind: str, among: Array) -> bool:
            said = (v for n, v in (self._scored.shares or {}).items() if n.startswith(f"{kind} "))
            return any(values[own][among].any() for values in said)

        first = candidate.markable.row
        if holds("demolish", self._firsts[links.first[own]] == self._firsts[first]):
            return "demolished"
        if self._resolver.linker:
            return None
        closed = "access" in kinds and not holds("access", links.first[own] == first)
        return "inaccessible" if closed else "demolished"

    def _gold_fate(self, row: int, candidates: list[Candidate]) -> tuple[int, str]:
        """The key's row for the gold antecedent that came closest, and what became of it."""
        if (partner := self.partners[row]) == NO_ROW:
            return NO_ROW, "false markable" if self.decisions.has_gold else "no gold"
        if best := next((each for each in candidates if each.correct), None):
            low = best.confidence < self._resolver.threshold or not candidates[0].chosen
            lost = self._ruled_out(row, best) or ("below threshold" if low else "outscored")
            return self.partners[best.markable.row], "chosen" if best.chosen else lost
        for nearest, fate in (
            (self._survived, "outranked"),
            (self._in_window, "pruned"),
            (self._nearest_mate, "outside window" if self._in_mode[row] else "other mode"),
        ):
            if nearest[row] != NO_ROW:
                return self.partners[nearest[row]], fate
        previous = self._gold_previous[partner]
        return previous, "new" if previous == NO_ROW else "undetected"

    def _decision(self, row: int) -> str:
        document, chosen = self.decisions.document, self.decisions.antecedents[row]
        if chosen != NO_ROW:
            return f'Linked to "{short_text(document, chosen)}".'
        if document.markables["entity"][row] is None:
            return "Left out of the response: it has no mate, and is not kept as a singleton."
        if not self._considered[row]:
            return "Starts an entity: it has no candidates."
        return "Starts an entity: no candidate passes the threshold."

    def explain(self, anaphors: Array) -> Iterator[Explanation]:
        decisions, found = self.decisions, self._candidates(anaphors)
        key, document = decisions.key, decisions.document
        errors = {e.response: e.kind for e in decisions.errors if e.response != NO_ROW}
        missed = {e.key: e.kind for e in decisions.errors if e.response == NO_ROW}
        for row in anaphors.tolist():
            gold, fate = self._gold_fate(row, candidates := found.get(row, []))
            yield Explanation(
                key.name,
                mention(document, row),
                context(document, row),
                self._decision(row),
                self._resolver.threshold,
                int(self._considered[row]),
                candidates,
                None if gold == NO_ROW else mention(key, int(gold)),
                fate,
                errors.get(decisions.response_rows[row]) or missed.get(self.partners[row]),
            )

    def explain_undetected(self, key_row: int) -> Explanation:
        key, gold = self.decisions.key, int(self._gold_previous[key_row])
        return Explanation(
            key.name,
            mention(key, key_row),
            context(key, key_row),
            "None: the detector did not find this markable.",
            self._resolver.threshold,
            0,
            [],
            None if gold == NO_ROW else mention(key, gold),
            "new" if gold == NO_ROW else "anaphor undetected",
            "missed markable",
        )
