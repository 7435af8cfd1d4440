"""A run's errors as plain text."""

from collections.abc import Sequence

from sucre.analysis.error_examples import Example, RunErrors
from sucre.analysis.errors import DISTANCES, FORMS, KINDS
from sucre.report.terminal.results import settings_text
from sucre.report.terminal.tables import printable, table


def _example_text(example: Example) -> str:
    antecedents = (("chosen", example.chosen), ("nearest gold", example.gold))
    links = "; ".join(f'{name}: "{text}"' for name, text in antecedents if text is not None)
    lines = [f"  {example.document}, markable {example.markable_id}: {example.context}"]
    return "\n".join(map(printable, lines + [f"      {links}"] * bool(links)))


def errors_text(result: RunErrors) -> str:
    def by(title: str, columns: Sequence[str]) -> str:
        rows = ((kind, *(row[column] for column in columns)) for kind, row in result.counts.items())
        return table((title, *columns), rows)

    parts = [
        f"Settings: {settings_text(result.settings)}",
        by("By form", ("all", *FORMS)),
        by("By distance in sentences", DISTANCES),
    ]
    examples = result.printed_examples()
    for kind, meaning in KINDS.items():
        if listed := [_example_text(each) for each in examples if each.kind == kind]:
            parts.append("\n".join([f"{kind.capitalize()}: {meaning}", *listed]))
    return "\n\n".join(parts)
