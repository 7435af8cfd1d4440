"""The test-bed and comparisons as plain text."""

from collections.abc import Sequence

from sucre.analysis.comparison import LEFT_OUT, Change, Comparison
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.errors import counted
from sucre.report import glossary
from sucre.report.terminal.figures import (
    INTERVAL,
    difference_table,
    paragraph,
    with_interval,
)
from sucre.report.terminal.results import settings_text
from sucre.report.terminal.tables import table

_SHOWN_CHARACTERS = 30
_STAND_IN = (
    "The run was given the gold markables, and used no detector. Here one is put before its "
    "resolver, so these figures are not the run's own, which has CoNLL F1 {:.2f}."
)


def testbed_text(result: Testbed) -> str:
    parts = [
        f"{counted(result.documents, 'document')}, {result.markables} markables; "
        f"{settings_text(result.settings)}"
    ]
    if result.detector_stands_in and result.gold_conll:
        parts.append(paragraph(_STAND_IN.format(result.gold_conll.value)))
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
        (f"{name}: {meaning}", *with_interval(rate))
        for attribute, (name, meaning) in glossary.RATES.items()
        if (rate := getattr(result, attribute))
    ]
    parts += [
        table(("Success rate", "%", INTERVAL), rows),
        paragraph(glossary.SUCCESS_RATE),
        _stage_table(result),
        paragraph(glossary.CONLL, glossary.F1, glossary.INTERVAL),
    ]
    if notes := [f"Not measured: {s.label} ({s.note})." for s in result.stages if not s.conll]:
        parts.append("\n".join(notes))
    return "\n\n".join([*parts, _bottleneck_text(result)])


def _stage_table(result: Testbed) -> str:
    rows = [("nothing", *with_interval(result.conll), "", "")]
    rows += [
        (stage.label, *with_interval(stage.conll), *with_interval(stage.loss))
        for stage in result.stages
        if stage.conll and stage.loss
    ]
    return table(("Made perfect", "CoNLL F1", INTERVAL, "Gain", INTERVAL), rows)


def _bottleneck_text(result: Testbed) -> str:
    if not (stage := result.bottleneck) or not stage.loss:
        return "No stage that was measured loses anything."
    loss = f"{stage.label}: {stage.loss.value:.2f} points of CoNLL F1"
    opening = "With that detector, the" if result.detector_stands_in else "The"
    return f"{opening} stage that loses most is {loss}."


def comparison_text(result: Comparison, name: str, other_name: str, shown: int) -> str:
    parts = [
        f"{counted(result.documents, 'document')}; {settings_text(result.settings)}",
        *(paragraph("Not like for like:", note) for note in result.notes),
        difference_table(result.metrics, name, other_name),
        paragraph(glossary.F1, glossary.INTERVAL, glossary.P_VALUE, LEFT_OUT),
    ]
    if options := [(option, *values) for option, values in result.options.items()]:
        parts.append(table(("Option", name, other_name), options))
    for verb, changes in (("fixes", result.fixed), ("breaks", result.broken)):
        heading = f"'{name}' {verb} {counted(len(changes), 'link')}"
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
