"""The test-bed for a system that cannot be run again: only its responses are known."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from sucre.analysis.testbed.counts import (
    Tally,
    count_detected,
    count_on_gold,
    relink,
    summarise,
    true_entities,
)
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.links import nearest_coreferent
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.evaluation.alignment import pair_documents
from sucre.evaluation.matching import match_markables
from sucre.evaluation.scoring import Settings, count
from sucre.formats.registry import ReadOptions, read_documents
from sucre.jobs.load import keys_and_responses
from sucre.jobs.score import UNSCORED_COLUMNS
from sucre.preprocess.heads import fill_heads
from sucre.preprocess.prepare import prepare

Pairs = Sequence[tuple[Document, Document]]

_INSIDE = dict.fromkeys(("preprocessing", "heads", "window"), "a response does not show it")


def find_key(connection: sa.Connection, name: str) -> corpora.Corpus:
    corpus = corpora.find_corpus(connection, name)
    if not corpora.count_gold_markables(connection, corpus.id):
        raise SucreError(f"corpus '{name}' has no gold markables to measure against")
    return corpus


def testbed_of_files(
    database: Database,
    corpus: str,
    response: Path,
    gold_response: Path | None,
    options: ReadOptions,
    settings: Settings,
    progress: Progress,
) -> Testbed:
    """`gold_response` is what the same system made of the key's markables."""
    with database.read() as connection:
        found, fetcher = find_key(connection, corpus), Fetcher(connection, UNSCORED_COLUMNS)
        ids = corpora.document_ids(connection, found.id)
        keys = [fetcher.document(each) for each in progress.track(ids, "Reading")]

    def read(path: Path) -> Pairs:
        responses = read_documents([path], replace(options, response=True), progress.note)
        return [(key, _headed(key, each)) for key, each in pair_documents(keys, responses)]

    pairs, on_gold = read(response), read(gold_response) if gold_response else None
    if on_gold and (stray := _with_own_markables(on_gold)):
        raise SucreError(
            f"{gold_response}: document '{stray}' has markables that the key lacks, but "
            "--gold-response is for the system's output on the gold markables"
        )
    return _measure(pairs, on_gold, settings)


def testbed_of_stored_response(
    database: Database, run_name: str, settings: Settings, progress: Progress
) -> Testbed:
    pairs = keys_and_responses(database, run_name, progress, "Reading", UNSCORED_COLUMNS)
    return _measure(list(pairs), None, settings)


def _headed(key: Document, response: Document) -> Document:
    """Heads that the file does not give come from its syntax, or else from the key's."""
    if response.words["deprel"].astype(bool).any() or len(key.words) != len(response.words):
        return prepare(response, key.features["language"])
    headed = key.with_markables(response.markables)
    fill_heads(headed)
    return headed


def _with_own_markables(pairs: Iterable[tuple[Document, Document]]) -> str | None:
    """The name of the first response with a markable that is not the key's."""
    for key, response in pairs:
        if len(match_markables(key, response, "exact")[0]) < len(response.markables):
            return key.name
    return None


def _measure(pairs: Pairs, on_gold: Pairs | None, settings: Settings) -> Testbed:
    tallies, notes = [_count_links(*pair, settings) for pair in pairs], dict(_INSIDE)
    complete = all(len(key.markables) == len(response.markables) for key, response in pairs)
    if on_gold is None and complete and not _with_own_markables(pairs):
        notes["detection"] = "the response has the gold markables"
        for tally, pair in zip(tallies, pairs, strict=True):
            tally |= count_on_gold(*pair, settings)
        return summarise(tallies, settings, notes)
    for tally, (key, response) in zip(tallies, pairs, strict=True):
        tally |= count_detected(key, response, response)
    if on_gold is None:
        notes["detection"] = "it needs the system's output on gold markables, as --gold-response"
    for tally, pair in zip(tallies, on_gold or (), strict=False):
        tally |= count_on_gold(*pair, settings)
        tally["detection"] = tally["gold"]
    return summarise(tallies, settings, notes)


def _count_links(key: Document, response: Document, settings: Settings) -> Tally:
    true = true_entities(key, response, settings.match)
    labels = relink(response.entity_numbers(), true != NO_ROW, nearest_coreferent(true))
    perfect = response.markables.with_columns(entity=np.asarray(labels, dtype=object))
    return {
        "chain": count(key, response, settings),
        "links": count(key, response.with_markables(perfect), settings),
    }
