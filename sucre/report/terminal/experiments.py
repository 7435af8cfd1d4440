"""Experiments and ablations as plain text."""

from sucre.analysis.experiments.ablation import Ablation
from sucre.analysis.experiments.experiment import Experiment
from sucre.corpus.errors import counted
from sucre.report.terminal.figures import (
    INTERVAL,
    difference_table,
    paragraph,
    with_interval,
    with_p_value,
)
from sucre.report.terminal.results import settings_text
from sucre.report.terminal.tables import table


def _design(result: Experiment | Ablation, seeds: int) -> str:
    return (
        f"{counted(result.documents, 'document')} in {result.folds} folds, "
        f"{counted(seeds, 'seed')}; {settings_text(result.settings)}"
    )


def _coverage(seeds: int) -> str:
    if seeds == 1:
        return "With one seed, the intervals cover the documents, but not the luck of training."
    return "The intervals cover both the choice of documents and the luck of training."


def _verdict(result: Experiment) -> str:
    value, low, high, _ = difference = result.metrics["conll"].difference
    if difference.is_significant:
        verb = "better" if value > 0 else "worse"
        return f"{result.features} is {verb} than {result.other}, by {abs(value):.2f} of CoNLL F1."
    if low == high:
        return "The two files give the same results."
    return "The difference may be chance. More --seeds or more documents narrow the interval."


def experiment_text(result: Experiment) -> str:
    seeds = len(result.by_seed)
    differences = ", ".join(f"{f1 - other:+z.2f}" for f1, other in result.by_seed)
    return "\n\n".join(
        [
            _design(result, seeds),
            difference_table(result.metrics, result.features, result.other),
            paragraph(f"By seed, the difference in CoNLL F1 is {differences}.", _coverage(seeds)),
            paragraph(_verdict(result)),
        ]
    )


def ablation_text(result: Ablation) -> str:
    value, interval = with_interval(result.conll)
    rows = [
        (each.name, len(each.features), f"{each.conll:.2f}", *with_p_value(each.worth))
        for each in result.omissions
    ]
    return "\n\n".join(
        [
            _design(result, result.seeds),
            f"With all features, CoNLL F1 is {value} ({interval}).",
            table(("Without", "Features", "CoNLL F1", "Worth", INTERVAL, "p"), rows),
            _coverage(result.seeds),
        ]
    )
