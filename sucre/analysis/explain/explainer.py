"""From the evidence on one document to an explanation of each markable."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sucre.analysis.excerpts import context, short_text
from sucre.analysis.explain.evidence import Evidence
from sucre.analysis.explain.records import Candidate, Explanation, Fate, Mention, ReasonKind
from sucre.analysis.judgements import NO_MARKABLE, Judgement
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

    def _gold_fate(
        self, row: int, candidates: list[Candidate], judgement: Judgement | None
    ) -> tuple[int, Fate]:
        """The key's row for the gold antecedent that came closest, and what became of it."""
        key_rows = self._decisions.key_rows
        if judgement is None or judgement.key == NO_ROW:
            return NO_ROW, Fate.FALSE_MARKABLE if judgement else Fate.NO_GOLD
        best = next((each for each in candidates if each.correct), None)
        anaphoric = judgement.gold_antecedent != NO_ROW
        if best and (anaphoric or best.chosen):
            return key_rows[best.markable.row], self._fate(row, best)
        for nearest, fate in self._unscored:
            if anaphoric and nearest[row] != NO_ROW:
                return key_rows[nearest[row]], fate
        return self._out_of_reach(judgement, Fate.UNDETECTED)

    def _out_of_reach(self, judgement: Judgement, fate: Fate) -> tuple[int, Fate]:
        """With no true link to choose: that `fate` if the mode asks for one, or why it does not."""
        if judgement.in_mode and judgement.gold_antecedent != NO_ROW:
            return judgement.gold_antecedent, fate
        previous = self._gold_previous[judgement.key]
        return previous, Fate.NEW if previous == NO_ROW else Fate.OTHER_MODE

    def _decision(self, row: int, considered: int | None) -> str:
        document, chosen = self._decisions.document, self._decisions.antecedents[row]
        if chosen != NO_ROW:
            return f'Linked to "{short_text(document, chosen)}".'
        left_out = document.markables["entity"][row] is None
        if considered is None:  # the tables may have changed, so stored links cannot say why
            return "Left out of the response." if left_out else "The run has no antecedent for it."
        if left_out:
            return "Left out of the response: it has no mate, and is not kept as a singleton."
        if considered == 0:
            return "Starts an entity: it has no candidates."
        return "Starts an entity: no candidate passes the threshold."

    def _outcome(self, judgement: Judgement | None, gold: int, fate: Fate) -> dict[str, Any]:
        key, known = self._decisions.key, judgement or NO_MARKABLE
        judged = judgement and (judgement.in_mode or judgement.error)
        return {
            "gold_antecedent": Mention.optional(key, gold),
            "gold_fate": fate,
            "error": known.error,
            "right": not known.error if judged else None,
            "nearest_gold": Mention.optional(key, known.gold_antecedent),
        }

    def explain(self, anaphors: Array) -> Iterator[Explanation]:
        decisions, found = self._decisions, self._candidates(anaphors)
        document, counts = decisions.document, self._evidence.considered
        for row in anaphors.tolist():
            candidates, judgement = found.get(row, []), decisions.judgement_of(row)
            considered = None if counts is None else int(counts[row])
            yield Explanation(
                decisions.key.name,
                Mention.of(document, row),
                context(document, row),
                self._decision(row, considered),
                self._evidence.threshold,
                considered,
                candidates,
                antecedent=Mention.optional(document, decisions.antecedents[row]),
                **self._outcome(judgement, *self._gold_fate(row, candidates, judgement)),
            )

    def explain_undetected(self, key_row: int) -> Explanation:
        key, judgement = self._decisions.key, self._decisions.key_judgements[key_row]
        return Explanation(
            key.name,
            Mention.of(key, key_row),
            context(key, key_row),
            "None: the detector did not find this markable.",
            self._evidence.threshold,
            0,
            [],
            antecedent=None,
            **self._outcome(judgement, *self._out_of_reach(judgement, Fate.ANAPHOR_UNDETECTED)),
        )
