"""The results of commands that print several tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from sucre.analysis.ablation import Ablation
from sucre.analysis.comparison import Change, Comparison
from sucre.analysis.explain.records import Example, Explanation
from sucre.analysis.testbed.results import Testbed
from sucre.evaluation.bootstrap import Difference
from sucre.jobs.errors import RunErrors, Selection
from sucre.learning.pairwise.tree_rules import Branch
from sucre.report.error_text import errors_text
from sucre.report.terminal.diagnosis import ablation_text, comparison_text, testbed_text
from sucre.report.terminal.explanations import explanation_text, model_text

_INTERVAL = Difference._fields[1:]


class Findings(dict[str, pd.DataFrame]):
    """Frames by name. It prints as its command does, and `json` is what that gives with --json."""

    def __init__(self, text: str, json: dict[str, Any], **frames: pd.DataFrame) -> None:
        super().__init__(frames)
        self._text, self.json = text, json

    def __repr__(self) -> str:
        return self._text


def _frame(rows: Iterable[Sequence[Any]], *columns: str) -> pd.DataFrame:
    return pd.DataFrame(list(map(tuple, rows)), columns=list(columns))


def _numbers(index: str, rows: Mapping[str, Sequence[Any]], *columns: str) -> pd.DataFrame:
    """What was not measured is NaN."""
    return _frame(rows.values(), *columns).astype(float).set_axis(pd.Index(list(rows), name=index))


def _figures(result: Testbed | Ablation, *names: str) -> pd.DataFrame:
    rows = {name: Difference(*getattr(result, name) or [float("nan")]) for name in names}
    return _numbers("figure", rows, *Difference._fields)


def testbed_findings(result: Testbed) -> Findings:
    losses = {
        each.name: (each.conll.value, *each.loss) if each.conll and each.loss else [None] * 5
        for each in result.stages
    }
    stages = _numbers("stage", losses, "conll", "loss", *_INTERVAL)
    detection = {kind: (s.recall, s.precision, s.f1) for kind, s in result.detection.items()}
    return Findings(
        testbed_text(result),
        result.as_dict(),
        stages=stages.assign(note=[each.note for each in result.stages]),
        detection=_numbers("match", detection, "recall", "precision", "f1"),
        figures=_figures(result, "conll", "gold_conll", "sr2", "sr1", "gap"),
    )


def comparison_findings(result: Comparison, run: str, against: str, limit: int) -> Findings:
    rows = {name: (f1, other, *gain) for name, (f1, other, gain) in result.metrics.items()}
    return Findings(
        comparison_text(result, run, against, limit),
        result.as_dict(),
        metrics=_numbers("metric", rows, "f1", "other_f1", "difference", *_INTERVAL),
        fixed=_frame(result.fixed, *Change._fields),
        broken=_frame(result.broken, *Change._fields),
    )


def ablation_findings(result: Ablation) -> Findings:
    rows = {each.name: (each.conll, *each.worth) for each in result.omissions}
    without = _numbers("name", rows, "conll", "worth", *_INTERVAL)
    features = pd.Series({each.name: each.features for each in result.omissions})
    return Findings(
        ablation_text(result),
        result.as_dict(),
        without=without.assign(features=features),
        figures=_figures(result, "conll"),
    )


def error_findings(result: RunErrors, printed: Selection) -> Findings:
    return Findings(
        errors_text(result.settings, result.counts, printed.of(result.examples)),
        result.as_dict(),
        counts=pd.DataFrame.from_dict(result.counts, orient="index").rename_axis("kind"),
        examples=_frame(result.examples, *Example._fields),
    )


def explanation_findings(result: Explanation) -> Findings:
    candidates = (
        (each.markable.id, each.markable.text, each.confidence, each.chosen, each.correct)
        for each in result.candidates
    )
    reasons = (
        (place, reason.name, reason.value, reason.share)
        for place, each in enumerate(result.candidates)
        for reason in each.reasons
    )
    return Findings(
        explanation_text(result),
        asdict(result),
        candidates=_frame(candidates, "markable_id", "text", "confidence", "chosen", "correct"),
        reasons=_frame(reasons, "candidate", "name", "value", "share"),
    )


def model_findings(about: dict[str, Any]) -> Findings:
    return Findings(
        model_text(about),
        about,
        most_used=_frame(about["most_used"].items(), "feature", "percent"),
        rules=pd.DataFrame(about["rules"], columns=list(Branch._fields)),
    )
