"""A stored run's decisions beside the key, and their errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.db import corpora, runs, schema
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.evaluation.errors import FORMS, KINDS, Error, count_errors, find_errors
from sucre.pipeline.options import Match
from sucre.pipeline.run_scores import UNSCORED_COLUMNS
from sucre.report.explanations import Example, context, short_text

_EXAMPLE_REACH = 8


@dataclass(frozen=True)
class Decisions:
    """What a resolver made of one document."""

    key: Document
    document: Document
    """With every markable that was resolved. One that the response leaves out has no entity."""
    antecedents: Array
    mode: str
    match: Match
    has_gold: bool

    @cached_property
    def kept(self) -> Array:
        """The rows of `document` that are in the response."""
        return np.flatnonzero(self.document.markables["entity"].astype(bool))

    @cached_property
    def response_rows(self) -> Array:
        """The inverse of `kept`, with one more NO_ROW at the end, where NO_ROW finds it."""
        rows = np.full(len(self.antecedents) + 1, NO_ROW)
        rows[self.kept] = np.arange(len(self.kept))
        return rows

    @cached_property
    def response(self) -> Document:
        return self.document.with_markables(self.document.markables.take(self.kept))

    @cached_property
    def response_antecedents(self) -> Array:
        return np.asarray(self.response_rows[self.antecedents[self.kept]])

    @cached_property
    def errors(self) -> list[Error]:
        if not self.has_gold:
            return []
        antecedents = self.response_antecedents
        return find_errors(self.key, self.response, antecedents, self.match, self.mode)

    def example(self, error: Error) -> Example:
        key, response = self.key, self.response
        side, row = (key, error.key) if error.response == NO_ROW else (response, error.response)
        return Example(
            key.name,
            int(side.markables["id"][row]),
            error.kind,
            error.form,
            error.distance,
            context(side, row, _EXAMPLE_REACH),
            None if error.antecedent == NO_ROW else short_text(response, error.antecedent),
            None if error.gold_antecedent == NO_ROW else short_text(key, error.gold_antecedent),
        )


def stored_decisions(
    fetcher: Fetcher, run: runs.Run, key: Document, match: Match, has_gold: bool
) -> Decisions:
    markables, link, markable = (
        runs.fetch_markables(fetcher, run, key),
        schema.link,
        schema.markable,
    )
    anaphors = sa.select(markable.c.id).where(markable.c.document_id == key.features["id"])
    chosen = sa.select(link.c.first_markable_id, link.c.second_markable_id).where(
        link.c.run_id == run.id, link.c.status, link.c.second_markable_id.in_(anaphors)
    )
    rows = {number: row for row, number in enumerate(markables["id"].tolist())}
    antecedents = np.full(len(markables), NO_ROW)
    for first, second in fetcher.connection.execute(chosen):
        if first in rows and second in rows:
            antecedents[rows[second]] = rows[first]
    document = key.with_markables(markables)
    if run.source == schema.GOLD:
        document.links = key.links
    return Decisions(key, document, antecedents, run.options.get("mode", "full"), match, has_gold)


def run_decisions(
    database: Database, name: str, match: Match, progress: Progress
) -> Iterator[Decisions]:
    with database.read() as connection:
        run, fetcher = runs.find_decoding(connection, name), Fetcher(connection, UNSCORED_COLUMNS)
        if not corpora.count_gold_markables(connection, run.corpus_id):
            raise SucreError(f"the corpus of run '{name}' has no gold markables to find errors by")
        for number in progress.track(corpora.document_ids(connection, run.corpus_id), "Comparing"):
            yield stored_decisions(fetcher, run, fetcher.document(number), match, has_gold=True)


def run_errors(
    database: Database, name: str, match: Match, progress: Progress
) -> tuple[dict[str, dict[str, int]], list[Example]]:
    """The counts, and every error in words."""
    errors, examples = [], list[Example]()
    for decisions in run_decisions(database, name, match, progress):
        errors += decisions.errors
        examples += map(decisions.example, decisions.errors)
    return count_errors(errors), examples


def check_selection(kind: str | None, form: str | None) -> None:
    for name, value, valid in (("kind of error", kind, KINDS), ("form", form, FORMS)):
        if value is not None and value not in valid:
            raise SucreError(f"there is no {name} '{value}'; {suggest(value, valid)}")


def select_examples(
    examples: list[Example], kind: str | None, form: str | None, most: int
) -> list[Example]:
    """Up to `most` of each kind, spread evenly over the corpus."""
    selected = []
    for each in [kind] if kind else KINDS:
        found = [e for e in examples if e.kind == each and form in (None, e.form)]
        count = min(most, len(found))
        selected += [found[place * len(found) // count] for place in range(count)]
    return selected
