"""From the evidence on one document to an explanation of each markable."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sucre.analysis.excerpts import context, short_text
from sucre.analysis.explain.evidence import Evidence
from sucre.analysis.explain.records import Candidate, Explanation, Fate, Mention, ReasonKind
from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError
from sucre.corpus.links import nearest_coreferent
from sucre.corpus.table import Array

_RULED_OUT = {ReasonKind.DEMOLISHED: Fate.DEMOLISHED, ReasonKind.INACCESSIBLE: Fate.INACCESSIBLE}


@dataclass(frozen=True)
class Detail:
    """How many candidates to list, for how many of them to give reasons, and how many reasons."""

    candidates: int = 5
    explained: int = 3
    reasons: int = 8

    def __post_init__(self) -> None:
        if min(self.candidates, self.explained, self.reasons) < 1:
            raise SucreError("the numbers of candidates and of reasons must be at least 1")


class Explainer:
    def __init__(self, evidence: Evidence, detail: Detail) -> None:
        self._evidence, self._decisions, self._detail = evidence, evidence.decisions, detail
        self._gold_previous = nearest_coreferent(self._decisions.key.entity_numbers())
        self._unscored = evidence.unscored_antecedents()
        errors = self._decisions.errors
        self._errors = {e.response: e.kind for e in errors if e.response != NO_ROW}
        self._missed = {e.key: e.kind for e in errors if e.response == NO_ROW}

    def _shown(self, anaphors: Array) -> Array:
        """The rows of these anaphors' best links, with the chosen one and the best correct one."""
        links, confidence = self._evidence.scored[:2]
        chosen = self._decisions.antecedents[links.second] == links.first
        shown = chosen | (links.ranks(confidence) < self._detail.candidates)
        correct = np.flatnonzero(links.coreferent(self._decisions.gold_entities))
        shown[correct[links.take(correct).ranks(confidence[correct]) == 0]] = True
        rows = np.flatnonzero(shown & np.isin(links.second, anaphors))
        order = (-links.first[rows], -confidence[rows], ~chosen[rows], links.second[rows])
        return rows[np.lexsort(order)]

    def _candidates(self, anaphors: Array) -> dict[int, list[Candidate]]:
        rows, decisions, scored = self._shown(anaphors), self._decisions, self._evidence.scored
        links = scored.links.take(rows)
        correct = links.coreferent(decisions.gold_entities)
        places = np.arange(len(rows)) - np.searchsorted(links.second, links.second)
        detailed, right = places < self._detail.explained, np.flatnonzero(correct)
        detailed[right[links.take(right).anaphor_starts()]] = True
        reasons = self._evidence.reasons(rows[detailed], self._detail.reasons)
        found: dict[int, list[Candidate]] = {}
        for place, (first, second) in enumerate(zip(*(e.tolist() for e in links), strict=True)):
            candidate = Candidate(
                Mention.of(decisions.document, first),
                float(scored.confidence[rows[place]]),
                bool(decisions.antecedents[second] == first),
                bool(correct[place]) if decisions.has_gold else None,
                *(next(reasons) if detailed[place] else ([], [])),
            )
            found.setdefault(second, []).append(candidate)
        return found

    def _fate(self, row: int, candidate: Candidate) -> Fate:
        if candidate.chosen:
            return Fate.CHOSEN
        if fate := next(filter(None, (_RULED_OUT.get(r.kind) for r in candidate.reasons)), None):
            return fate
        if not self._evidence.passes(candidate.confidence):
            return Fate.BELOW_THRESHOLD
        # Only a postponed markable, whose entity has grown since, leaves a passing link unmade.
        return Fate.DEMOLISHED if self._decisions.antecedents[row] == NO_ROW else Fate.OUTSCORED

    def _gold_fate(self, row: int, candidates: list[Candidate]) -> tuple[int, Fate]:
        """The key's row for the gold antecedent that came closest, and what became of it."""
        key_rows = self._decisions.key_rows
        if key_rows[row] == NO_ROW:
            return NO_ROW, Fate.FALSE_MARKABLE if self._decisions.has_gold else Fate.NO_GOLD
        if best := next((each for each in candidates if each.correct), None):
            return key_rows[best.markable.row], self._fate(row, best)
        for nearest, fate in self._unscored:
            if nearest[row] != NO_ROW:
                return key_rows[nearest[row]], fate
        previous = self._gold_previous[key_rows[row]]
        return previous, Fate.NEW if previous == NO_ROW else Fate.UNDETECTED

    def _decision(self, row: int, considered: int | None) -> str:
        document, chosen = self._decisions.document, self._decisions.antecedents[row]
        if chosen != NO_ROW:
            return f'Linked to "{short_text(document, chosen)}".'
        if document.markables["entity"][row] is None:
            return "Left out of the response: it has no mate, and is not kept as a singleton."
        if considered == 0:
            return "Starts an entity: it has no candidates."
        return "Starts an entity: no candidate passes the threshold."

    def explain(self, anaphors: Array) -> Iterator[Explanation]:
        decisions, found = self._decisions, self._candidates(anaphors)
        key, document, counts = decisions.key, decisions.document, self._evidence.considered
        for row in anaphors.tolist():
            gold, fate = self._gold_fate(row, candidates := found.get(row, []))
            considered = None if counts is None else int(counts[row])
            error = self._errors.get(decisions.response_rows[row])
            yield Explanation(
                key.name,
                Mention.of(document, row),
                context(document, row),
                self._decision(row, considered),
                self._evidence.threshold,
                considered,
                candidates,
                None if gold == NO_ROW else Mention.of(key, int(gold)),
                fate,
                error or self._missed.get(decisions.key_rows[row]),
            )

    def explain_undetected(self, key_row: int) -> Explanation:
        key, gold = self._decisions.key, int(self._gold_previous[key_row])
        return Explanation(
            key.name,
            Mention.of(key, key_row),
            context(key, key_row),
            "None: the detector did not find this markable.",
            self._evidence.threshold,
            0,
            [],
            None if gold == NO_ROW else Mention.of(key, gold),
            Fate.NEW if gold == NO_ROW else Fate.ANAPHOR_UNDETECTED,
            self._missed.get(key_row),
        )
