"""Figures with their intervals, and the sentences around them, as plain text."""

from collections.abc import Mapping
from textwrap import fill

from sucre.analysis.comparison import MetricDifference
from sucre.evaluation.bootstrap import Difference, Estimate
from sucre.report.terminal.results import METRIC_NAMES
from sucre.report.terminal.tables import printable, table

INTERVAL = "95% interval"
_LINE_WIDTH = 100


def with_interval(figure: Estimate | Difference) -> tuple[str, str]:
    """The value and its interval. A difference has its sign."""
    form = "{:+z.2f}" if isinstance(figure, Difference) else "{:.2f}"
    interval = "" if figure.low is None else f"{form} to {form}".format(figure.low, figure.high)
    return form.format(figure.value), interval


def p_text(p: float) -> str:
    return "<0.001" if p < 0.0005 else f"{p:.3f}"


def with_p_value(difference: Difference) -> tuple[str, ...]:
    return *with_interval(difference), "" if difference.p is None else p_text(difference.p)


def paragraph(*sentences: str) -> str:
    text = printable(" ".join(sentences))
    return fill(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)


def difference_table(metrics: Mapping[str, MetricDifference], name: str, other_name: str) -> str:
    rows = (
        (METRIC_NAMES[metric], f"{f1:.2f}", f"{other_f1:.2f}", *with_p_value(difference))
        for metric, (f1, other_f1, difference) in metrics.items()
    )
    return table(("F1", name, other_name, "Difference", INTERVAL, "p"), rows)
