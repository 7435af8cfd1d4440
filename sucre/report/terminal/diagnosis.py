"""The test-bed, comparisons and ablations as plain text."""

from collections.abc import Sequence
from textwrap import fill

from sucre.analysis.ablation import Ablation
from sucre.analysis.comparison import Change, Comparison
from sucre.analysis.testbed.results import Testbed
from sucre.evaluation.bootstrap import Difference, Estimate
from sucre.report import glossary
from sucre.report.terminal.results import METRIC_NAMES, settings_text
from sucre.report.terminal.tables import printable, table

_INTERVAL = "95% interval"
_SHOWN_CHARACTERS, _LINE_WIDTH = 30, 100
_STAND_IN = (
    "The run was given the gold markables, and used no detector. Here one is put before its "
    "resolver, so these figures are not the run's own, which has CoNLL F1 {:.2f}."
)


def _figure(figure: Estimate | Difference) -> tuple[str, str]:
    """The value and its interval. A difference has its sign."""
    form = "{:+z.2f}" if isinstance(figure, Difference) else "{:.2f}"
    interval = "" if figure.low is None else f"{form} to {form}".format(figure.low, figure.high)
    return form.format(figure.value), interval


def _with_p_value(difference: Difference) -> tuple[str, ...]:
    return *_figure(difference), "" if difference.p is None else f"{difference.p:.3f}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _paragraph(*sentences: str) -> str:
    text = printable(" ".join(sentences))
    return fill(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)


def testbed_text(result: Testbed) -> str:
    parts = [
        f"{_count(result.documents, 'document')}, {result.markables} markables; "
        f"{settings_text(result.settings)}"
    ]
    if result.detector_stands_in and result.gold_conll:
        parts.append(_paragraph(_STAND_IN.format(result.gold_conll.value)))
    if result.detection:
        rows = [
            (
                f"{kind} matching",
                *(f"{value:.2f}" for value in (each.precision, each.recall, each.f1)),
                glossary.MATCHING[kind],
            )
            for kind, each in result.detection.items()
        ]
        parts.append(table(("Detector", "Precision", "Recall", "F1", "Right if it has"), rows))
    rows = [
        (f"{name}: {meaning}", *_figure(rate))
        for attribute, (name, meaning) in glossary.RATES.items()
        if (rate := getattr(result, attribute))
    ]
    parts += [
        table(("Success rate", "%", _INTERVAL), rows),
        _paragraph(glossary.SUCCESS_RATE),
        _stage_table(result),
        _paragraph(glossary.CONLL, glossary.F1, glossary.INTERVAL),
    ]
    if notes := [f"Not measured: {s.label} ({s.note})." for s in result.stages if not s.conll]:
        parts.append("\n".join(notes))
    return "\n\n".join([*parts, _bottleneck_text(result)])


def _stage_table(result: Testbed) -> str:
    rows = [("nothing", *_figure(result.conll), "", "")]
    rows += [
        (stage.label, *_figure(stage.conll), *_figure(stage.loss))
        for stage in result.stages
        if stage.conll and stage.loss
    ]
    return table(("Made perfect", "CoNLL F1", _INTERVAL, "Gain", _INTERVAL), rows)


def _bottleneck_text(result: Testbed) -> str:
    if not (stage := result.bottleneck) or not stage.loss:
        return "No stage that was measured loses anything."
    loss = f"{stage.label}: {stage.loss.value:.2f} points of CoNLL F1"
    opening = "With that detector, the" if result.detector_stands_in else "The"
    return f"{opening} stage that loses most is {loss}."


def comparison_text(result: Comparison, name: str, other_name: str, shown: int) -> str:
    rows = [
        (
            METRIC_NAMES[metric],
            f"{each.f1:.2f}",
            f"{each.other_f1:.2f}",
            *_with_p_value(each.difference),
        )
        for metric, each in result.metrics.items()
    ]
    parts = [
        f"{_count(result.documents, 'document')}; {settings_text(result.settings)}",
        *(_paragraph("Not like for like:", note) for note in result.notes),
        table(("F1", name, other_name, "Difference", _INTERVAL, "p"), rows),
        _paragraph(glossary.F1, glossary.INTERVAL, glossary.P_VALUE),
    ]
    if options := [(option, *values) for option, values in result.options.items()]:
        parts.append(table(("Option", name, other_name), options))
    for verb, changes in (("fixes", result.fixed), ("breaks", result.broken)):
        heading = f"'{name}' {verb} {_count(len(changes), 'link')}"
        if not (changes and shown):
            parts.append(f"{heading}.")
            continue
        part = f"; the first {shown:,}" if shown < len(changes) else ""
        parts.append(f"{heading}{part}:\n\n{_change_table(changes[:shown], name, other_name)}")
    return "\n\n".join(parts)


def _short(text: str | None) -> str:
    if text is None:
        return "(none)"
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[: _SHOWN_CHARACTERS - 1]}…"


def _change_table(changes: Sequence[Change], name: str, other_name: str) -> str:
    rows = (
        (
            each.document,
            each.sentence,
            *map(_short, (each.anaphor, each.antecedent, each.other_antecedent)),
            _short(each.key_antecedent),
            each.error,
        )
        for each in changes
    )
    return table(("Document", "Sentence", "Anaphor", name, other_name, "Key", "Error"), rows)


def ablation_text(result: Ablation) -> str:
    value, interval = _figure(result.conll)
    rows = [
        (each.name, len(each.features), f"{each.conll:.2f}", *_with_p_value(each.worth))
        for each in result.omissions
    ]
    return "\n\n".join(
        [
            f"{_count(result.documents, 'document')} in {result.folds} folds; "
            f"{settings_text(result.settings)}",
            f"With all features, CoNLL F1 is {value} ({interval}).",
            table(("Without", "Features", "CoNLL F1", "Worth", _INTERVAL, "p"), rows),
        ]
    )
