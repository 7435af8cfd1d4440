"""What a resolver made of one document, beside the key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sqlalchemy as sa

from sucre.analysis.errors import Error, counterparts, find_errors
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import Array, integers
from sucre.db import runs, schema
from sucre.db.fetch import Fetcher
from sucre.evaluation.scoring import Match, Settings


@dataclass(frozen=True)
class Decisions:
    key: Document
    document: Document
    """With every markable that was resolved. One that the response leaves out has no entity."""
    antecedents: Array
    settings: Settings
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
    def partners(self) -> Array:
        """The key's row for each markable, or NO_ROW. Those in the response choose first."""
        partners = counterparts(self.key, self.document, self.settings.match)
        if len(self.kept) < len(partners):
            taken = counterparts(self.key, self.response, self.settings.match)
            partners[np.isin(partners, taken)] = NO_ROW
            partners[self.kept] = taken
        return partners

    @cached_property
    def gold_entities(self) -> Array:
        """Each markable's entity in the key. A false one has a negative number to itself."""
        gold = np.append(self.key.entity_numbers(), NO_ROW)[self.partners]
        return np.where(self.partners == NO_ROW, -1 - np.arange(len(gold)), gold)

    @cached_property
    def errors(self) -> list[Error]:
        if not self.has_gold:
            return []
        antecedents = self.response_rows[self.antecedents[self.kept]]
        return find_errors(self.key, self.response, antecedents, self.settings)

    def agree(self, other: "Decisions") -> bool:
        same_links = np.array_equal(self.antecedents, other.antecedents)
        return same_links and np.array_equal(self.kept, other.kept)


def run_settings(run: runs.Run, match: Match, singletons: bool) -> Settings:
    return Settings(match, singletons, run.options.get("mode", "full"))


def stored_links(
    connection: sa.Connection, run: runs.Run, document: Document, chosen_only: bool = False
) -> ScoredLinks:
    """The run's links between the document's markables."""
    link, markable = schema.link.c, schema.markable.c
    anaphors = sa.select(markable.id).where(markable.document_id == document.features["id"])
    query = sa.select(link.second_markable_id, link.first_markable_id, link.confidence).where(
        link.run_id == run.id, link.second_markable_id.in_(anaphors)
    )
    rows = {number: row for row, number in enumerate(document.markables["id"].tolist())}
    stored = connection.execute(query.where(link.status) if chosen_only else query)
    found = sorted((rows[a], rows[b], c or 0.0) for a, b, c in stored if a in rows and b in rows)
    second, first, confidence = np.array(found).reshape(-1, 3).T
    return ScoredLinks(Links(integers(first), integers(second)), confidence)


def stored_decisions(
    fetcher: Fetcher, run: runs.Run, key: Document, settings: Settings, has_gold: bool
) -> Decisions:
    document = key.with_markables(runs.fetch_markables(fetcher, run, key))
    if run.source == schema.GOLD:
        document.links = key.links
    chosen = stored_links(fetcher.connection, run, document, chosen_only=True).links
    antecedents = np.full(len(document.markables), NO_ROW)
    antecedents[chosen.second] = chosen.first
    return Decisions(key, document, antecedents, settings, has_gold)
