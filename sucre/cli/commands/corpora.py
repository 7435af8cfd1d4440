"""Commands that load, list, query and export corpora."""

import csv
import gc
import sys
from typing import Any

from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, progress
from sucre.cli.options import Option
from sucre.cli.parameters import named_values
from sucre.corpus.errors import SucreError, counted
from sucre.report.terminal.tables import table


@command(Workbench.demo)
def demo(bench: Bench) -> None:
    """Load, train, decode and score a small corpus that ships with SUCRE."""
    bench.demo()


@command(
    Workbench.load,
    run="Load corrections of the corpus's documents, as this annotator's run.",
    replace="Take the place of the corpus with this name, or of the run's chains.",
)
def load(bench: Bench, **options: Any) -> None:
    """Load files into the tables, as one corpus or as corrections of one."""
    from sucre.report.terminal.results import loaded_text

    gc.set_threshold(200_000)  # loading makes no cycles worth looking for
    corpus = bench.load(**options)
    print(loaded_text(corpus))
    if "left_out" in corpus and not options["skip_invalid"]:
        raise SucreError(
            f"left out {counted(corpus['left_out'], 'bad record')}; the others are loaded"
        )


@command(Workbench.annotate)
def annotate(bench: Bench, **options: Any) -> None:
    """Fill a corpus's tags, syntax and names from spaCy, or add trees, WordNet or vectors."""
    bench.annotate(**options)


@command(Workbench.corpora)
def corpora(bench: Bench) -> None:
    """List the corpora."""
    print(table(*bench.corpora()[:2]))


@command(Workbench.runs)
def runs(bench: Bench) -> None:
    """List the runs."""
    print(table(*bench.runs()[:2]))


@command(Workbench.drop, corpus="A corpus, with its runs.", run="A run.")
def drop(bench: Bench, **options: Any) -> None:
    """Remove a corpus or a run."""
    bench.drop(**options)


@command(Workbench.sql)
def sql(
    bench: Bench,
    statement: str,
    *,
    params: list[str] | None = None,
    as_csv: bool = False,
    **options: Any,
) -> None:
    """Run SQL, and print a table or CSV."""
    from sucre.api.corpora import untyped
    from sucre.formats.spreadsheet import as_text

    def cell(value: object) -> object:
        """PostgreSQL's booleans print as SQLite's do."""
        return int(value) if isinstance(value, bool) else as_text(value)

    values = {name: untyped(value) for name, value in named_values(params).items()}  # 007 is not 7
    columns, rows, changed = bench.sql(
        sys.stdin.read() if statement == "-" else statement, values, **options
    )
    if not columns:
        progress.note(f"{counted(changed, 'row')} changed." if changed >= 0 else "Done.")
    elif as_csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(cell, columns))
        writer.writerows(map(cell, row) for row in rows)
    else:
        print(table(columns, rows))


@command(
    Workbench.export,
    run="Write this run's entities.",
    format="The file format.",
    # As text, since a Path drops the slash that asks for a folder.
    out=Option(
        str, "A file, or FOLDER/ for one for each loaded file; by default, standard output.", "PATH"
    ),
)
def export(bench: Bench, *, out: str | None = None, **options: Any) -> None:
    """Write a corpus, with its gold entities or a run's."""
    bench.export(out=out, **options)
