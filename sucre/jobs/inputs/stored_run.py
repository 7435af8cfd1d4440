"""`StoredRun`: a finished decoding, opened once for scoring, comparing or explaining."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import sqlalchemy as sa

from sucre.analysis.decisions import Decisions
from sucre.corpus.choices import Match, Mode
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.links import ScoredLinks
from sucre.corpus.progress import Progress
from sucre.corpus.renumbering import without_unused_zeros
from sucre.corpus.table import missing
from sucre.db import runs
from sucre.db.annotations import finished_documents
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
        self.name, self.row = name, runs.find_decoding(connection, name)
        self._is_excerpt = False
        self.corpus = corpus_with_id(connection, self.row.corpus_id)
        self.spec = ResolverSpec.from_record(self.row.options, self.row.model)
        self.settings = Settings(match, singletons, mode or self.spec.mode or "full")
        self.warnings = [self.row.staleness] if self.row.staleness else []
        """What a reader of its results must know, such as that its corpus has changed."""
        for warning in self.warnings:
            (progress or Progress()).note(warning)
        self._fetcher = Fetcher(connection, UNSCORED_COLUMNS)

    def require_gold(self, purpose: str = "score against") -> None:
        if not self.corpus.has_gold:
            hint = "; `sucre agree` needs none, and `sucre accept` makes some" * self.spec.annotated
            raise SucreError(
                f"the corpus of run '{self.name}' has no gold markables to {purpose}{hint}"
            )
        if not self.judged_ids():
            raise SucreError(f"no document of run '{self.name}' has gold markables to {purpose}")

    @cached_property
    def finished(self) -> dict[int, bool]:
        """For each document that it has, by id: whether it is finished, as all of a model's are."""
        ids = self.corpus.document_ids()
        if not self.spec.annotated:
            return dict.fromkeys(ids, True)
        begun = finished_documents(self.corpus.connection, self.row)
        return {each: begun[each] for each in ids if each in begun}

    def document_ids(self, name: str | None = None) -> list[int]:
        """Of all the documents that it has, or of the one with this name."""
        ids = [each for each in self.corpus.document_ids(name) if each in self.finished]
        if not ids and self.spec.annotated:
            lacking = "no documents" if name is None else f"not begun document '{name}'"
            raise SucreError(f"run '{self.name}' has {lacking}")
        return ids

    def keep_only(self, document: str) -> None:
        """From now on, take the run to have just this document."""
        number = self.document_ids(document)[0]
        self.finished, self._is_excerpt = {number: self.finished[number]}, True

    @property
    def is_judged(self) -> bool:
        return self.corpus.has_gold and bool(self.judged_ids())

    def judged_ids(self) -> list[int]:
        """Of its documents that have a key."""
        return [each for each in self.finished if each not in self.corpus.unannotated]

    def note_coverage(self, ids: Sequence[int], progress: Progress) -> None:
        """Say so if these documents of it are not the whole corpus, or not all finished."""
        total = len(self.corpus.document_ids())
        causes = {
            "not in the run": total - len(self.finished),
            "without gold": len(self.corpus.unannotated & (self.finished.keys() - set(ids))),
        }
        if len(ids) < total and not self._is_excerpt:
            left_out = ", ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
            progress.note(
                f"This takes {len(ids):,} of the corpus's {counted(total, 'document')}"
                + (f", and leaves out {left_out}." if left_out else ".")
            )
        if unfinished := sum(not self.finished[each] for each in ids):
            progress.note(
                f"This includes {counted(unfinished, 'unfinished document')} of run '{self.name}'."
            )

    def sample(self, documents: int | None, markables: int, progress: Progress) -> list[int]:
        """The ids of this many documents; by default, of as many as hold that many markables."""
        if documents is not None and documents < 1:
            raise SucreError("--documents must be at least 1")
        judged = set(self.judged_ids())
        ids, _, sizes = np.array([e for e in self.corpus.document_sizes() if e[0] in judged]).T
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
        document = run_document(fetcher, self.row, key)
        kept = document.markables.take(~missing(document.markables["entity"]))
        return without_unused_zeros(document.with_markables(kept))

    def with_quotations(self, response: Document) -> Document:
        quotations = fetch_quotations(self.corpus.connection, self.row.id, response)
        return replace(response, quotations=quotations)

    def keys_and_responses(
        self, progress: Progress, label: str
    ) -> Iterator[tuple[Document, Document]]:
        self.note_coverage(ids := self.judged_ids(), progress)
        for key in map(self._fetcher.document, progress.track(ids, label)):
            yield key, self.response(key, self._fetcher)

    def decisions(self, document_id: int, fetcher: Fetcher | None = None) -> Decisions:
        """To resolve the document again, give the resolver's `fetcher`, which may read more."""
        fetcher = fetcher or self._fetcher
        key = fetcher.document(document_id)
        document = run_document(fetcher, self.row, key)
        if self.spec.markables == "gold":
            document.links = key.links
        chosen = self.links(document, chosen_only=True).links
        antecedents = np.full(len(document.markables), NO_ROW)
        antecedents[chosen.second] = chosen.first
        return Decisions(key, document, antecedents, self.settings, self.corpus.judges(document_id))

    def links(self, document: Document, chosen_only: bool = False) -> ScoredLinks:
        return runs.fetch_links(self.corpus.connection, self.row, document, chosen_only)
