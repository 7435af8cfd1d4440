"""One document's explanations as compact JSON, which panel.js unpacks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sucre.analysis.comparison import Change
from sucre.analysis.decisions import Decisions
from sucre.analysis.excerpts import shortened
from sucre.analysis.explain.explainer import Explainer
from sucre.analysis.explain.records import Candidate, Explanation, Mention
from sucre.corpus.document import NO_ROW
from sucre.report.html.direction import Directions, Phrase


class _Strings(dict[Phrase, int]):
    """Numbers each string on first sight, so that the page holds it once."""

    def __missing__(self, string: Phrase) -> int:
        self[string] = len(self)
        return self[string]


class Panels:
    def __init__(self, decisions: Decisions, directions: Directions) -> None:
        self._decisions, self._directions, self._strings = decisions, directions, _Strings()

    def data(
        self, explainer: Explainer, changes: Sequence[Change], others: Sequence[Change]
    ) -> dict[str, Any]:
        """`others` are the changes to false markables that only the other run has.

        Under `key` and `response` is the place of each markable's explanation.
        """
        decisions = self._decisions
        explanations = list(explainer.explain(np.arange(len(decisions.antecedents))))
        # A key markable shares the explanation of its match, or gets one for not being detected.
        of_key = np.full(len(decisions.key.markables), NO_ROW)
        matched = np.flatnonzero(decisions.key_rows != NO_ROW)
        of_key[decisions.key_rows[matched]] = matched
        for row in np.flatnonzero(of_key == NO_ROW).tolist():
            of_key[row] = len(explanations)
            explanations.append(explainer.explain_undetected(row))
        places = dict(zip(decisions.key.markables["id"].tolist(), of_key.tolist(), strict=True))
        places |= {explanations[row].markable.id: row for row in decisions.kept.tolist()}
        changed = {places.get(each.markable_id): each for each in changes}
        return {
            "explanations": [self._pack(e, changed.get(n)) for n, e in enumerate(explanations)],
            "key": of_key.tolist(),
            "response": decisions.kept.tolist(),
            "other": [
                [e.markable_id, self._long(e.anaphor), e.sentence, self._change(e), e.begin, e.end]
                for e in others
            ],
            "direction": self._directions.of_document,
            "strings": list(self._strings),
        }

    def _words(self, text: str) -> int:
        return self._strings[self._directions.phrase(text)]

    def _long(self, text: str) -> int:
        return self._words(shortened(text.split(" ")))

    def _change(self, change: Change) -> list[int | None]:
        antecedent = change.other_antecedent
        return [self._strings[change.error], None if antecedent is None else self._long(antecedent)]

    def _in_key(self, markable: Mention) -> list[int]:
        return [markable.row, self._words(markable.text), markable.sentence]

    def _candidate(self, candidate: Candidate) -> list[Any]:
        markable = candidate.markable
        reasons = [
            item
            for each in candidate.reasons
            for item in (
                self._strings[each.name],
                self._words(each.value_text),
                None if each.share is None else round(1000 * each.share),
            )
        ]
        return [
            int(self._decisions.response_rows[markable.row]),
            *(self._words(markable.text), markable.sentence),
            round(candidate.confidence, 3),
            *(int(candidate.chosen), int(bool(candidate.correct))),
            reasons,
            [self._strings[test] for test in candidate.path],
        ]

    def _pack(self, explanation: Explanation, change: Change | None) -> list[Any]:
        markable, chosen = explanation.markable, explanation.antecedent
        gold, nearest = explanation.gold_antecedent, explanation.nearest_gold
        texts = explanation.verdict, explanation.gold_fate.value, explanation.candidates_heading
        return [
            *(markable.id, self._words(markable.text), markable.sentence),
            int(bool(explanation.error)),
            *(self._strings[text] for text in texts),
            [self._words(chosen.text)] if chosen else self._strings[explanation.decision],
            gold and self._in_key(gold),
            self._in_key(nearest) if nearest and nearest != gold else 0,
            self._change(change) if change else 0,
            [self._candidate(each) for each in explanation.candidates],
        ]
