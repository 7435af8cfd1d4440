"""Commands that build a corpus: correcting chains, comparing annotators, and making gold."""

import gc
from typing import Any

from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, print_record
from sucre.cli.options import Option
from sucre.server import serving


@command(
    serving.serve,
    port=Option(int, "By default 8765, or any free one if that is taken.", "N"),
    model="The model that suggests; by default, that of a run of the corpus.",
)
def serve(*, db: str | None = None, **options: Any) -> None:
    """Browse the database and correct its chains, in a browser on this machine."""
    gc.set_threshold(200_000)  # an edit makes thousands of tuples, and no cycles
    serving.serve(db, **options)


@command(
    Workbench.agree,
    run=Option(str, "An annotator's run, or any other.", "RUN"),
    other=Option(str, "Another run of that corpus.", "OTHER"),
)
def agree(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Measure how far two annotators agree."""
    from sucre.report.terminal.corrections import agreement_text

    print_record(bench.agree(**options), as_json, agreement_text)


@command(Workbench.accept, document=Option(list[str], "Only this document. Repeatable.", "NAME"))
def accept(bench: Bench, **options: Any) -> None:
    """Make a run's finished documents the gold, and keep the former gold as a run."""
    from sucre.report.terminal.corrections import accepted_text

    print(accepted_text(bench.accept(**options)))
