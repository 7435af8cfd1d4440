"""From the evidence on one document to an explanation of each markable."""

from collections.abc import Iterator

import numpy as np

from sucre.analysis.explain.evidence import Evidence
from sucre.analysis.explain.reasons import Depth
from sucre.analysis.explain.records import Candidate, Explanation, context, mention, short_text
from sucre.corpus.document import NO_ROW
from sucre.corpus.links import nearest_coreferent
from sucre.corpus.table import Array

_RULED_OUT = {"demolish": "demolished", "access": "inaccessible"}
"""The fate of a link that has a reason of this kind."""


class Explainer:
    def __init__(self, evidence: Evidence, depth: Depth) -> None:
        self._evidence, self._decisions, self._depth = evidence, evidence.decisions, depth
        self._gold_previous = nearest_coreferent(self._decisions.key.entity_numbers())
        self._unscored = evidence.unscored()
        errors = self._decisions.errors
        self._errors = {e.response: e.kind for e in errors if e.response != NO_ROW}
        self._missed = {e.key: e.kind for e in errors if e.response == NO_ROW}

    def _shown(self, anaphors: Array) -> Array:
        """The best links of these anaphors, with the chosen one and the best correct one."""
        links, confidence = self._evidence.scored[:2]
        chosen = self._decisions.antecedents[links.second] == links.first
        shown = chosen | (links.ranks(confidence) < self._depth.candidates)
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
        detailed, right = places < self._depth.explained, np.flatnonzero(correct)
        detailed[right[links.take(right).anaphor_starts()]] = True
        grounds = self._evidence.grounds(rows[detailed], self._depth.reasons)
        found: dict[int, list[Candidate]] = {}
        for place, (first, second) in enumerate(zip(*(e.tolist() for e in links), strict=True)):
            candidate = Candidate(
                mention(decisions.document, first),
                float(scored.confidence[rows[place]]),
                bool(decisions.antecedents[second] == first),
                bool(correct[place]) if decisions.has_gold else None,
                *(next(grounds) if detailed[place] else ([], [])),
            )
            found.setdefault(second, []).append(candidate)
        return found

    def _fate(self, row: int, candidate: Candidate) -> str:
        if candidate.chosen:
            return "chosen"
        kinds = (each.name.split()[0] for each in candidate.reasons if each.share is None)
        if fate := next(filter(None, map(_RULED_OUT.get, kinds)), None):
            return fate
        if not self._evidence.passes(candidate.confidence):
            return "below threshold"
        # Only a postponed markable, whose entity has grown since, leaves a passing link unmade.
        return "demolished" if self._decisions.antecedents[row] == NO_ROW else "outscored"

    def _gold_fate(self, row: int, candidates: list[Candidate]) -> tuple[int, str]:
        """The key's row for the gold antecedent that came closest, and what became of it."""
        partners = self._decisions.partners
        if partners[row] == NO_ROW:
            return NO_ROW, "false markable" if self._decisions.has_gold else "no gold"
        if best := next((each for each in candidates if each.correct), None):
            return partners[best.markable.row], self._fate(row, best)
        for nearest, fate in self._unscored:
            if nearest[row] != NO_ROW:
                return partners[nearest[row]], fate
        previous = self._gold_previous[partners[row]]
        return previous, "new" if previous == NO_ROW else "undetected"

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
                mention(document, row),
                context(document, row),
                self._decision(row, considered),
                self._evidence.threshold,
                considered,
                candidates,
                None if gold == NO_ROW else mention(key, int(gold)),
                fate,
                error or self._missed.get(decisions.partners[row]),
            )

    def explain_undetected(self, key_row: int) -> Explanation:
        key, gold = self._decisions.key, int(self._gold_previous[key_row])
        return Explanation(
            key.name,
            mention(key, key_row),
            context(key, key_row),
            "None: the detector did not find this markable.",
            self._evidence.threshold,
            0,
            [],
            None if gold == NO_ROW else mention(key, gold),
            "new" if gold == NO_ROW else "anaphor undetected",
            self._missed.get(key_row),
        )
