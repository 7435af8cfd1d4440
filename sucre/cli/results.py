"""Commands that show how a run did."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sucre.cli.shared import (
    DEFAULT_DB,
    Columns,
    Db,
    Format,
    Json,
    Language,
    Setting,
    Singletons,
    opened,
    progress,
)
from sucre.corpus.errors import SucreError
from sucre.pipeline.options import Match, Mode

OptionalRun = Annotated[str | None, Option(metavar="NAME", help="The run.")]
MatchOption = Annotated[Match, Option(help="How markables are paired.")]


def score(
    key: Annotated[Path | None, Argument(help="The gold file or folder.")] = None,
    response: Annotated[Path | None, Argument(help="A system's file or folder.")] = None,
    run: OptionalRun = None,
    match: MatchOption = "exact",
    singletons: Singletons = True,
    mode: Annotated[Mode | None, Option(help="By default, the run's own, or full.")] = None,
    as_json: Json = False,
    format: Format = None,
    columns: Columns = None,
    setting: Setting = "gold",
    language: Language = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Score a run against its corpus, or a response file against a key."""
    from sucre.evaluation.scoring import Settings, scores
    from sucre.report.terminal.tables import score_table

    if key and response and run is None:
        from sucre.formats.registry import ReadOptions
        from sucre.pipeline.file_scores import score_files

        settings, floor = Settings(match, singletons, mode or "full"), None
        counts = score_files(
            key,
            response,
            ReadOptions(format, columns, setting=setting),
            settings,
            language,
            progress,
        )
    elif run is not None and not key:
        from sucre.jobs.score import score_run

        with opened(db) as database:
            result = score_run(database, run, match, singletons, mode, progress)
        counts, settings, floor = result.total, result.settings, result.floor
    else:
        raise SucreError("give a KEY and a RESPONSE, or --run NAME")
    standard = {metric: values for metric, values in scores(counts).items() if metric != "sr"}
    print(json.dumps(standard, indent=2) if as_json else score_table(counts, settings, floor))


def chains(
    run: OptionalRun = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Show its gold chains.")] = None,
    document: Annotated[str | None, Option(metavar="NAME", help="Only this document.")] = None,
    singletons: Annotated[bool, Option(help="Show entities of one markable too.")] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Print the chains of a run, or a corpus's gold ones."""
    from sucre.jobs.load import select_documents
    from sucre.report.terminal.tables import chain_text

    with opened(db) as database:
        for each in select_documents(database, corpus, run, document):
            print(chain_text(each, singletons))
