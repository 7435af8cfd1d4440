"""Commands for corpora and tables."""

import csv
import gc
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sucre.cli.shared import (
    DEFAULT_DB,
    Columns,
    Corpus,
    Db,
    Format,
    Language,
    Replace,
    Setting,
    opened,
    progress,
)


def load(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files or folders.")],
    corpus: Corpus,
    format: Format = None,
    language: Language = None,
    columns: Columns = None,
    replace: Replace = False,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Leave out broken mentions.")
    ] = False,
    setting: Setting = "gold",
    db: Db = DEFAULT_DB,
) -> None:
    """Load files into the tables, as one corpus."""
    from sucre.formats.registry import ReadOptions
    from sucre.jobs.load import load
    from sucre.report.terminal.tables import describe_corpus

    options = ReadOptions(format, columns, skip_invalid, setting)
    gc.set_threshold(200_000)  # loading makes no cycles worth looking for
    with opened(db) as database:
        print(describe_corpus(load(database, paths, corpus, language, options, replace, progress)))


def export(
    corpus: Corpus,
    run: Annotated[str | None, Option(metavar="NAME", help="Write this run's entities.")] = None,
    format: Annotated[str, Option(help="The file format.")] = "conllu",
    out: Annotated[
        Path | None, Option(help="The file, or the folder for tables; by default, standard output.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a corpus, with its gold entities or a run's."""
    from sucre.jobs.load import export

    with opened(db) as database:
        export(database, corpus, run, format, out, progress)


def _print_listing(db: str, query: Any) -> None:
    from sucre.report.terminal.tables import table

    with opened(db) as database, database.read() as connection:
        result = connection.execute(query)
        print(table(list(result.keys()), result))


def corpora(db: Db = DEFAULT_DB) -> None:
    """List the corpora."""
    from sucre.pipeline.catalogue import corpus_listing

    _print_listing(db, corpus_listing())


def runs(db: Db = DEFAULT_DB) -> None:
    """List the runs."""
    from sucre.pipeline.catalogue import run_listing

    _print_listing(db, run_listing())


def drop(
    corpus: Annotated[str | None, Option(metavar="NAME", help="A corpus, with its runs.")] = None,
    run: Annotated[str | None, Option(metavar="NAME", help="A run.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Remove a corpus or a run."""
    from sucre.pipeline.catalogue import drop

    with opened(db) as database:
        drop(database, corpus, run)


def sql(
    statement: Annotated[str, Argument(help="The SQL, or - to read it from standard input.")],
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    write: Annotated[bool, Option("--write", help="Allow changes.")] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Run SQL, and print a table or CSV."""
    from sucre.pipeline.catalogue import csv_cell, query
    from sucre.report.terminal.tables import table

    text = sys.stdin.read() if statement == "-" else statement
    with opened(db) as database, query(database, text, write) as result:
        if not result.columns:
            progress.note(f"{result.changed:,} rows changed." if result.changed >= 0 else "Done.")
        elif as_csv:
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(map(csv_cell, result.columns))
            writer.writerows(map(csv_cell, row) for row in result.rows)
        else:
            print(table(result.columns, result.rows))
