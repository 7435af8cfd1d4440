"""Commands for feature files, links and feature tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sucre.cli.shared import (
    DEFAULT_DB,
    Admit,
    Corpus,
    Db,
    Jobs,
    Replace,
    Run,
    SamplingOption,
    Scheduler,
    Window,
    opened,
    progress,
)
from sucre.corpus.errors import SucreError
from sucre.pipeline.options import WINDOW, Engine, Level, LinkOptions, Mode, Purpose

Features = Annotated[str, Argument(help="A feature file, or a shipped name such as en.")]
For = Annotated[Purpose, Option("--for", help="Links for training, or for decoding.")]
ModeOption = Annotated[Mode, Option(help="Which anaphors to link.")]


def check(features: Features, db: Db = DEFAULT_DB) -> None:
    """Check a feature file, and list its features."""
    from sucre.pipeline.programs import check
    from sucre.report.terminal.tables import table

    program = check(features, db)
    rows = [(level, f.name, f.kind) for level, listed in program.features.items() for f in listed]
    rows += [(rule.kind, rule.name, "rule") for rule in program.rules]
    print(table(("level", "name", "type"), rows))
    progress.note(f"{program.name} is correct.")


def links(
    corpus: Corpus,
    purpose: For,
    run: Run,
    window: Window = WINDOW,
    admit: Admit = None,
    features: Annotated[str | None, Option(help="Use this file's admit statements.")] = None,
    sampling: SamplingOption = "paper",
    mode: ModeOption = "full",
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Generate links with their gold status, and store them as a run."""
    from sucre.jobs.links import generate_links

    options = LinkOptions(purpose, window, admit, sampling, mode)
    with opened(db) as database:
        generate_links(database, corpus, run, features, options, replace, progress)


def extract(
    features: Features,
    corpus: Corpus,
    out: Annotated[Path | None, Option(help="A .csv, .parquet or .svm file.")] = None,
    format: Annotated[str | None, Option(help="csv, parquet or svmlight.")] = None,
    engine: Annotated[Engine, Option(help="The back end.")] = "numpy",
    show_sql: Annotated[bool, Option("--show-sql", help="Print the query.")] = False,
    level: Annotated[Level, Option(help="Link features, or a level's atomic ones.")] = "link",
    purpose: For = "decode",
    window: Window = WINDOW,
    admit: Admit = None,
    sampling: SamplingOption = "paper",
    mode: ModeOption = "full",
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a table of feature values, for any outside learner."""
    from sucre.execution.workers import Workers
    from sucre.jobs.extract import Request
    from sucre.pipeline import extraction

    if out is None and not show_sql:
        raise SucreError("give --out FILE, or --show-sql")
    links = LinkOptions(purpose, window, admit, sampling, mode)
    request = Request(features, corpus, level, links, engine)
    with opened(db) as database:
        if show_sql:
            print(extraction.show_sql(database, request, progress))
        if out is not None:
            extraction.extract(database, request, out, format, progress, Workers(jobs, scheduler))


def import_features(
    file: Annotated[Path, Argument(help="A CSV or Parquet file.")],
    level: Annotated[
        Level | None, Option(help="What its ids are of; by default, its header says.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Add word, markable or link features from a file, by id."""
    from sucre.jobs.import_features import import_features

    with opened(db) as database:
        print(f"Stored {', '.join(import_features(database, file, level))}.")


def store_features(features: Features, corpus: Corpus, db: Db = DEFAULT_DB) -> None:
    """Store a file's atomic features as columns."""
    from sucre.pipeline.extraction import store_features

    with opened(db) as database:
        print(f"Stored {', '.join(store_features(database, features, corpus, progress))}.")
