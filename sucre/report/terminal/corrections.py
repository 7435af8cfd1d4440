"""Agreement, and what was accepted, as plain text."""

from collections.abc import Mapping
from typing import Any

from sucre.corpus.errors import counted
from sucre.correction.agreement import METRICS, Agreement, DocumentAgreement
from sucre.report.terminal.results import METRIC_NAMES, settings_text
from sucre.report.terminal.tables import printable, table


def accepted_text(result: Mapping[str, Any]) -> str:
    documents, markables = (counted(result[f"{noun}s"], noun) for noun in ("document", "markable"))
    text = f"Accepted {documents} with {markables} as the gold of '{result['corpus']}'."
    if unchanged := result["documents"] - result["changed"]:
        text += f" {counted(unchanged, 'document')} had that gold already."
    if result["former"]:
        text += f" The former gold is run '{result['former']}'."
    return printable(text)


def agreement_text(result: Agreement) -> str:
    def row(document: DocumentAgreement) -> list[object]:
        figures = document.figures()
        kappa = "" if figures["kappa"] is None else f"{figures['kappa']:.3f}"
        f1 = (f"{figures[metric]:.2f}" for metric in METRICS)
        return [document.name, *f1, kappa, f"{figures['differences']:,}"]

    header = "F1", *(METRIC_NAMES[metric] for metric in METRICS), "Kappa", "Differences"
    title = f"'{result.run}' and '{result.other}': {settings_text(result.settings)}"
    return f"{printable(title)}\n\n{table(header, map(row, [*result.documents, result.total]))}"
