"""Commands that run a language pipeline."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sucre.cli.shared import DEFAULT_DB, Corpus, Db, Jobs, Scheduler, Trust, opened, progress

Pipeline = Annotated[
    str | None, Option(metavar="SPACY_MODEL", help="A spaCy pipeline, by name or folder.")
]


def annotate(
    corpus: Corpus,
    pipeline: Pipeline = None,
    trees: Annotated[
        Path | None, Option(metavar="PATH", help="Penn trees of the same documents.")
    ] = None,
    wordnet: Annotated[bool, Option("--wordnet", help="Add what WordNet says of nouns.")] = False,
    vectors: Annotated[
        str | None, Option(metavar="MODEL", help="A Hugging Face encoder, by name or folder.")
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Fill a corpus's tags, syntax and names from spaCy, or add trees, WordNet or vectors."""
    from sucre.execution.workers import Workers
    from sucre.jobs.annotate import AnnotateOptions, annotate

    options = AnnotateOptions(pipeline, trees, wordnet, vectors)
    with opened(db) as database:
        count = annotate(database, corpus, options, progress, Workers(jobs, scheduler))
    print(f"{corpus}: annotated {count:,} document{'s' * (count != 1)}")


def resolve(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="Text files, folders, or - for standard input."),
    ],
    model: Annotated[
        Path | None, Option(help="A model file; by default, the shipped English one.")
    ] = None,
    pipeline: Pipeline = None,
    format: Annotated[
        str, Option(help="chains, resolved, jsonlines, conllu or another format.")
    ] = "chains",
    out: Annotated[Path | None, Option(help="The file; by default, standard output.")] = None,
    trust: Trust = None,
) -> None:
    """Find the chains of plain text. It needs no database."""
    from sucre.resolver.text import resolve_files

    resolve_files(paths, model, pipeline, format, out, trust or (), progress)
