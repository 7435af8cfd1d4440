"""A stored run's scores."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.db.fetch import EXPORT_COLUMNS
from sucre.evaluation import scoring
from sucre.jobs.load import keys_and_responses
from sucre.pipeline.options import Match, Mode

UNSCORED_COLUMNS = EXPORT_COLUMNS - {"deps"}


class RunScores(NamedTuple):
    settings: scoring.Settings
    by_document: dict[str, scoring.Counts]
    floor: scoring.Counts
    """For linking all of the run's markables that share a head lemma."""

    @property
    def total(self) -> scoring.Counts:
        return sum(self.by_document.values(), scoring.no_counts())


def same_head(document: Document) -> Document:
    lemmas = document.words["lemma"][document.markables["head"]]
    entities = np.array([lemma and lemma.lower() for lemma in lemmas], dtype=object)
    return document.with_markables(document.markables.with_columns(entity=entities))


def score_run(
    database: Database,
    name: str,
    match: Match,
    singletons: bool,
    mode: Mode | None,
    progress: Progress,
) -> RunScores:
    """With no mode, the one that the run was decoded in."""
    with database.read() as connection:
        run = runs.find_decoding(connection, name)
        if not corpora.count_gold_markables(connection, run.corpus_id):
            raise SucreError(f"the corpus of run '{name}' has no gold markables to score against")
    settings = scoring.Settings(match, singletons, mode or run.options.get("mode", "full"))
    by_document, floor = {}, scoring.no_counts()
    for key, response in keys_and_responses(database, name, progress, "Scoring", UNSCORED_COLUMNS):
        by_document[key.name] = scoring.count(key, response, settings)
        floor += scoring.count(key, same_head(key if run.source == "gold" else response), settings)
    return RunScores(settings, by_document, floor)
