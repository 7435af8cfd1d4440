"""`StoredRun`: a finished decoding, opened once for scoring, comparing or explaining."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from sucre.analysis.decisions import Decisions
from sucre.corpus.choices import Match, Mode
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.links import ScoredLinks
from sucre.corpus.progress import Progress
from sucre.corpus.renumbering import without_unused_zeros
from sucre.corpus.table import missing
from sucre.db import runs
from sucre.db.characters import fetch_quotations
from sucre.db.corpora import corpus_with_id
from sucre.db.fetch import UNSCORED_COLUMNS, Fetcher
from sucre.evaluation.scoring import Settings
from sucre.preprocess.zeros.nodes import with_zero_nodes, without_zeros
from sucre.resolver.spec import ResolverSpec


def run_document(fetcher: Fetcher, run: runs.Run, key: Document) -> Document:
    """The document with all the markables that a run worked on, and its zeros among the words."""
    if run.options.get("zeros") == "restored":
        key = without_zeros(key)
    return with_zero_nodes(key.with_markables(runs.fetch_markables(fetcher, run, key)))


class StoredRun:
    """It reads through the connection, so it lasts as long as that transaction."""

    def __init__(
        self,
        connection: sa.Connection,
        name: str,
        match: Match = "exact",
        singletons: bool = True,
        mode: Mode | None = None,
        *,
        progress: Progress | None = None,
    ) -> None:
        """`match`, `singletons` and `mode` say how to judge it; by default, in its own mode."""
        self.name, self._row = name, runs.find_decoding(connection, name)
        self.corpus = corpus_with_id(connection, self._row.corpus_id)
        self.spec = ResolverSpec.from_record(self._row.options, self._row.model)
        self.settings = Settings(match, singletons, mode or self.spec.mode or "full")
        self.warnings = [self._row.staleness] if self._row.staleness else []
        """What a reader of its results must know, such as that its corpus has changed."""
        for warning in self.warnings:
            (progress or Progress()).note(warning)
        self._fetcher = Fetcher(connection, UNSCORED_COLUMNS)

    def require_gold(self, purpose: str = "score against") -> None:
        if not self.corpus.has_gold:
            raise SucreError(f"the corpus of run '{self.name}' has no gold markables to {purpose}")

    def sample(self, documents: int | None, markables: int, progress: Progress) -> list[int]:
        """The ids of this many documents; by default, of as many as hold that many markables."""
        if documents is not None and documents < 1:
            raise SucreError("--documents must be at least 1")
        ids, _, sizes = np.array(self.corpus.document_sizes()).T
        order = np.random.default_rng(0).permutation(len(ids))
        count = documents or max(
            1, int(np.searchsorted(np.cumsum(sizes[order]), markables, "right"))
        )
        if documents is None and count < len(ids):
            progress.note(
                f"This takes a sample of {count:,} of the run's {len(ids):,} documents; "
                "--documents takes more."
            )
        return sorted(ids[order[:count]].tolist())

    def response(self, key: Document, fetcher: Fetcher) -> Document:
        """The document with the run's markables and entities in place of the gold ones."""
        document = run_document(fetcher, self._row, key)
        kept = document.markables.take(~missing(document.markables["entity"]))
        return without_unused_zeros(document.with_markables(kept))

    def with_quotations(self, response: Document) -> Document:
        quotations = fetch_quotations(self.corpus.connection, self._row.id, response)
        return replace(response, quotations=quotations)

    def keys_and_responses(
        self, progress: Progress, label: str
    ) -> Iterator[tuple[Document, Document]]:
        for key in map(self._fetcher.document, progress.track(self.corpus.document_ids(), label)):
            yield key, self.response(key, self._fetcher)

    def decisions(self, document_id: int, fetcher: Fetcher | None = None) -> Decisions:
        """To resolve the document again, give the resolver's `fetcher`, which may read more."""
        fetcher = fetcher or self._fetcher
        key = fetcher.document(document_id)
        document = run_document(fetcher, self._row, key)
        if self.spec.markables == "gold":
            document.links = key.links
        chosen = self.links(document, chosen_only=True).links
        antecedents = np.full(len(document.markables), NO_ROW)
        antecedents[chosen.second] = chosen.first
        return Decisions(key, document, antecedents, self.settings, self.corpus.has_gold)

    def links(self, document: Document, chosen_only: bool = False) -> ScoredLinks:
        return runs.fetch_links(self.corpus.connection, self._row, document, chosen_only)
