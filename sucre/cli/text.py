"""Commands that run a language pipeline."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sucre.cli.shared import DEFAULT_DB, Corpus, Db, opened, progress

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
    db: Db = DEFAULT_DB,
) -> None:
    """Fill a corpus's tags, syntax and names from spaCy, or add trees or WordNet."""
    from sucre.pipeline.annotation import AnnotateOptions, annotate

    with opened(db) as database:
        count = annotate(database, corpus, AnnotateOptions(pipeline, trees, wordnet), progress)
    print(f"{corpus}: annotated {count:,} document{'s' * (count != 1)}")
