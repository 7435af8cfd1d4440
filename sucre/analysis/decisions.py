"""A resolver's decisions on one document, aligned with the key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sucre.analysis.errors import Error, find_errors
from sucre.analysis.judgements import NO_MARKABLE, Judgement, judge
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.renumbering import without_unused_zeros
from sucre.corpus.table import Array
from sucre.evaluation.matching import matched_rows
from sucre.evaluation.scoring import Settings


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
        """The inverse of `kept`. It has one more entry, so that the index NO_ROW gives NO_ROW."""
        rows = np.full(len(self.antecedents) + 1, NO_ROW)
        rows[self.kept] = np.arange(len(self.kept))
        return rows

    @cached_property
    def response(self) -> Document:
        kept = self.document.markables.take(self.kept)
        return without_unused_zeros(self.document.with_markables(kept))

    @cached_property
    def key_rows(self) -> Array:
        """The key's row for each markable, or NO_ROW. Those in the response are matched first."""
        key_rows = matched_rows(self.key, self.document, self.settings.match)
        if len(self.kept) < len(key_rows):
            taken = matched_rows(self.key, self.response, self.settings.match)
            key_rows[np.isin(key_rows, taken)] = NO_ROW
            key_rows[self.kept] = taken
        return key_rows

    @cached_property
    def gold_entities(self) -> Array:
        """Each markable's entity in the key. Each false one gets a negative number of its own."""
        gold = np.append(self.key.entity_numbers(), NO_ROW)[self.key_rows]
        return np.where(self.key_rows == NO_ROW, -1 - np.arange(len(gold)), gold)

    @cached_property
    def judgements(self) -> list[Judgement]:
        if not self.has_gold:
            return []
        antecedents = self.response_rows[self.antecedents[self.kept]]
        return judge(self.key, self.response, antecedents, self.settings)

    @cached_property
    def key_judgements(self) -> list[Judgement]:
        """By the key's row."""
        return sorted(each for each in self.judgements if each.key != NO_ROW)

    def judgement_of(self, row: int) -> Judgement | None:
        """On a row of `document`. With no gold markables there is none."""
        if not self.has_gold:
            return None
        if (place := self.response_rows[row]) != NO_ROW:
            return self.judgements[place - len(self.kept)]
        key_row = self.key_rows[row]
        return NO_MARKABLE if key_row == NO_ROW else self.key_judgements[key_row]

    @cached_property
    def errors(self) -> list[Error]:
        return find_errors(self.key, self.response, self.judgements)

    def agree(self, other: "Decisions") -> bool:
        same_links = np.array_equal(self.antecedents, other.antecedents)
        return same_links and np.array_equal(self.kept, other.kept)
