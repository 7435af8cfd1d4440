"""Results as plain text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sucre.corpus.document import Document
from sucre.evaluation import scoring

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


def printable(value: object) -> str:
    """Control characters are spelled out: a corpus must not steer the terminal."""
    text = "" if value is None else str(value)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d,]*\.?\d+(e[-+]?\d+)?%?|", text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns lined up, with numbers on the right."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    aligns = [str.rjust if all(map(_is_number, column[1:])) else str.ljust for column in columns]
    cells.insert(1, ["-" * width for width in widths])
    lines = (zip(aligns, row, widths, strict=True) for row in cells)
    return "\n".join(
        "  ".join(align(cell, n) for align, cell, n in line).rstrip() for line in lines
    )


def describe_settings(settings: scoring.Settings) -> str:
    singletons = "with" if settings.singletons else "without"
    return f"{settings.match} matching, {singletons} singletons, {settings.mode} mode"


def score_table(
    counts: scoring.Counts, settings: scoring.Settings, floor: scoring.Counts | None = None
) -> str:
    rows = [
        (METRIC_NAMES.get(metric, metric), *(f"{value:.2f}" for value in values.values()))
        for metric, values in scoring.scores(counts).items()
    ]
    lines = [
        f"Settings: {describe_settings(settings)}",
        "",
        table(("", "Recall", "Precision", "F1"), rows),
    ]
    if floor is not None:
        lines += [
            "",
            f"Linking markables with the same head gives CoNLL F1 {scoring.conll_f1(floor):.2f}.",
        ]
    return "\n".join(lines)


def chain_text(document: Document, singletons: bool = False) -> str:
    """The document's name, then a line for each entity with its markables in order."""
    chains = (rows for rows in document.chains() if singletons or len(rows) > 1)
    texts = (" | ".join(printable(document.text(row)) for row in rows) for rows in chains)
    return "\n".join(
        [printable(document.name), *(f"{n:4}  {text}" for n, text in enumerate(texts, 1))]
    )


def describe_corpus(row: Mapping[str, object]) -> str:
    counts = ", ".join(f"{row[name]:,} {name}" for name in ("documents", "words", "markables"))
    return f"Loaded '{printable(row['name'])}': {counts}."
