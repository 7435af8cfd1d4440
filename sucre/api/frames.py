"""The jobs' records as pandas frames."""

from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Any

import pandas as pd

from sucre.analysis.comparison import Change, MetricDifference
from sucre.analysis.discovery.profile import FeatureProfile, LinkExample, ValueCounts
from sucre.analysis.discovery.search import Evidence, Suggestions
from sucre.analysis.error_examples import Example, RunErrors
from sucre.analysis.experiments.ablation import Ablation
from sucre.analysis.experiments.experiment import Experiment
from sucre.analysis.explain.model_summary import ModelSummary
from sucre.analysis.explain.records import Explanation
from sucre.analysis.scores import Scores
from sucre.analysis.testbed.results import Testbed
from sucre.api.scores import score_frame
from sucre.correction.agreement import Agreement
from sucre.evaluation.bootstrap import Difference
from sucre.jobs.chains import Chains
from sucre.jobs.check import CheckedFile
from sucre.jobs.compare import ComparedRuns
from sucre.jobs.sql import Rows
from sucre.learning.scorer import Branch
from sucre.report.terminal.corrections import agreement_text
from sucre.report.terminal.diagnosis import comparison_text, testbed_text
from sucre.report.terminal.discovery import profile_text, suggestions_text
from sucre.report.terminal.errors import errors_text
from sucre.report.terminal.experiments import ablation_text, experiment_text
from sucre.report.terminal.explanations import explanation_text, model_text
from sucre.resolver.model import Model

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


def _figures(result: Testbed | Ablation | FeatureProfile, *names: str) -> pd.DataFrame:
    rows = {name: Difference(*getattr(result, name) or [float("nan")]) for name in names}
    return _numbers("figure", rows, *Difference._fields)


def _differences(metrics: Mapping[str, MetricDifference]) -> pd.DataFrame:
    rows = {name: (f1, other, *gain) for name, (f1, other, gain) in metrics.items()}
    return _numbers("metric", rows, "f1", "other_f1", "difference", *_INTERVAL)


@singledispatch
def to_frames(record: object) -> Any:
    """A frame, or `Findings` where the command prints several tables. It goes by the type."""
    raise TypeError(f"a {type(record).__name__} has no frames")


to_frames.register(Scores, score_frame)


@to_frames.register(dict)
def _row(row: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame([row])


@to_frames.register
def _rows(result: Rows | CheckedFile) -> pd.DataFrame:
    rows = list(map(tuple, result.rows))
    return pd.DataFrame.from_records(rows, columns=list(result.columns), coerce_float=True)


@to_frames.register
def _trained(model: Model) -> pd.DataFrame:
    about = model.description
    row = about.classifier, len(model.program.at("link")), about.threshold, about.held_out_f1
    return _frame([row], "classifier", "features", "threshold", "held_out_f1")


@to_frames.register
def _chains(chains: Chains) -> pd.DataFrame:
    rows = (
        (each.name, each.markables["entity"][row], each.markables["id"][row], each.text(row))
        for each in chains.documents
        for chain in each.chains()
        if chains.singletons or len(chain) > 1
        for row in chain
    )
    return _frame(rows, "document", "entity", "markable_id", "text")


@to_frames.register
def _testbed(result: Testbed) -> Findings:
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


@to_frames.register
def _comparison(runs: ComparedRuns) -> Findings:
    result = runs.comparison
    return Findings(
        comparison_text(*runs),
        result.as_dict(),
        metrics=_differences(result.metrics),
        fixed=_frame(result.fixed, *Change._fields),
        broken=_frame(result.broken, *Change._fields),
    )


@to_frames.register
def _agreement(result: Agreement) -> Findings:
    documents = pd.DataFrame([{"document": e.name} | e.figures() for e in result.documents])
    return Findings(
        agreement_text(result),
        result.as_dict(),
        total=pd.DataFrame([result.total.figures()]),
        documents=documents.set_index("document"),
    )


@to_frames.register
def _profile(result: FeatureProfile) -> Findings:
    return Findings(
        profile_text(result),
        result.as_dict(),
        values=_frame(result.values, *ValueCounts._fields),
        examples=_frame(result.examples, *LinkExample._fields),
        figures=_figures(result, "gain"),
    )


@to_frames.register
def _suggestions(result: Suggestions) -> Findings:
    rows = ((each.name, each.expression, *each.gain, *each.evidence) for each in result.features)
    features = _frame(rows, "name", "expression", "gain", *_INTERVAL, *Evidence._fields)
    return Findings(suggestions_text(result), result.as_dict(), features=features)


@to_frames.register
def _experiment(result: Experiment) -> Findings:
    return Findings(
        experiment_text(result),
        result.as_dict(),
        metrics=_differences(result.metrics),
        seeds=_frame(result.by_seed, "f1", "other_f1"),
    )


@to_frames.register
def _ablation(result: Ablation) -> Findings:
    rows = {each.name: (each.conll, *each.worth) for each in result.omissions}
    without = _numbers("name", rows, "conll", "worth", *_INTERVAL)
    features = pd.Series({each.name: each.features for each in result.omissions})
    return Findings(
        ablation_text(result),
        result.as_dict(),
        without=without.assign(features=features),
        figures=_figures(result, "conll"),
    )


@to_frames.register
def _errors(result: RunErrors) -> Findings:
    return Findings(
        errors_text(result),
        result.as_dict(),
        counts=pd.DataFrame.from_dict(result.counts, orient="index").rename_axis("kind"),
        examples=_frame(result.examples, *Example._fields),
    )


@to_frames.register
def _explanation(result: Explanation) -> Findings:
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
        result.as_dict(),
        candidates=_frame(candidates, "markable_id", "text", "confidence", "chosen", "correct"),
        reasons=_frame(reasons, "candidate", "name", "value", "share"),
    )


@to_frames.register
def _model_summary(result: ModelSummary) -> Findings:
    return Findings(
        model_text(result),
        result.as_dict(),
        most_used=_frame(result.most_used.items(), "feature", "percent"),
        rules=_frame(result.rules, *Branch._fields),
    )
