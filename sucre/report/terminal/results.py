"""Corpora, models, scores and chains as plain text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sucre.analysis.scores import Scores
from sucre.corpus.document import Document
from sucre.corpus.errors import counted
from sucre.evaluation import scoring
from sucre.report.terminal.tables import printable, table

if TYPE_CHECKING:
    from sucre.resolver.model import Model

METRIC_NAMES = {
    "md": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "sr": "Success rate",
    "conll": "CoNLL",
}


def loaded_text(loaded: Mapping[str, Any]) -> str:
    """Of a corpus, or of an annotator's run."""
    nouns = (noun for noun in ("document", "word", "markable") if f"{noun}s" in loaded)
    counts = ", ".join(counted(loaded[f"{noun}s"], noun) for noun in nouns)
    what = f"run '{loaded['run']}'" if "run" in loaded else f"'{loaded['name']}'"
    return printable(f"Loaded {what}: {counts}.")


def trained_text(model: "Model") -> str:
    about = model.description
    verb = "Adapted" if about.adapted else "Trained"
    summary = f"{verb} {about.classifier} on {counted(len(model.program.at('link')), 'feature')}; "
    summary += f"threshold {about.threshold:.3g}"
    if about.held_out_f1 is not None:
        tuned_on = f"'{about.tuned_on}'" if about.tuned_on else "held-out training documents"
        summary += f", with CoNLL F1 {about.held_out_f1:.2f} on {tuned_on}"
    if len(about.schemes) > 1:
        summary += f". It answers in the scheme '{about.scheme}'"
    return f"{summary}."


def settings_text(settings: scoring.Settings) -> str:
    singletons = "with" if settings.singletons else "without"
    return f"{settings.match} matching, {singletons} singletons, {settings.mode} mode"


def scores_text(result: Scores) -> str:
    rows = [
        (METRIC_NAMES[metric], *(f"{value:.2f}" for value in values.values()))
        for metric, values in scoring.scores(result.total).items()
    ]
    parts = [
        f"Settings: {settings_text(result.settings)}",
        table(("", "Recall", "Precision", "F1"), rows),
    ]
    if result.floor is not None:
        floor = scoring.conll_f1(result.floor)
        parts.append(f"Linking markables with the same head gives CoNLL F1 {floor:.2f}.")
    if result.by_file:
        parts.append(_files_table(result))
    return "\n\n".join(parts)


def _files_table(result: Scores) -> str:
    metrics = "md", "muc", "bcub", "ceafe", "conll"
    files = [(name, scoring.scores(counts)) for name, counts in result.by_file.items()]
    rows = [
        (name, *(f"{figures[metric]['f1']:.2f}" for metric in metrics))
        for name, figures in [*files, ("Mean", result.mean())]
    ]
    return table(("F1 by file", *(METRIC_NAMES[metric] for metric in metrics)), rows)


def chain_text(document: Document, singletons: bool = False) -> str:
    """The document's name, then a line for each entity with its markables in order."""
    chains = (rows for rows in document.chains() if singletons or len(rows) > 1)
    texts = (" | ".join(printable(document.text(row)) for row in rows) for rows in chains)
    return "\n".join(
        [printable(document.name), *(f"{n:4}  {text}" for n, text in enumerate(texts, 1))]
    )
