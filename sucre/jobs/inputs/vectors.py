"""Giving a model the word vectors that it reads: the stored ones, or else computed on the way."""

import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from sucre.corpus.attention import ATTENTION
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus
from sucre.db.fetch import Fetcher
from sucre.fdl.tree import Node
from sucre.jobs.inputs.columns import fetcher_for, unread_columns
from sucre.preprocess.annotators.encoders import PINS
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.resolver.vectors import vector_annotator

if TYPE_CHECKING:
    from sucre.resolver.model import Model


class _EncodingFetcher(Fetcher):
    def __init__(
        self, connection: sa.Connection, without: Collection[str], annotator: VectorAnnotator
    ) -> None:
        super().__init__(connection, {*without} - {"multiword"})  # it says how words are spelt
        self._annotator = annotator

    def document(self, document_id: int) -> Document:
        return self.documents([document_id])[0]

    def documents(self, ids: Sequence[int]) -> list[Document]:
        self._annotator.annotate(documents := list(map(super().document, ids)))
        return documents


def annotate_hint(corpus: StoredCorpus, encoder: str) -> str:
    return f"`sucre annotate --corpus {shlex.quote(corpus.name)} --vectors {shlex.quote(encoder)}`"


def fetcher_for_model(
    corpus: StoredCorpus,
    model: "Model",
    path: Path,
    trees: Iterable[Node],
    trust: Collection[str],
    progress: Progress,
    device: str | None = None,
    quick: bool = True,
) -> Callable[[sa.Connection], Fetcher]:
    """Vectors are computed only with the shipped models' encoder, whose weights are pinned."""
    if not (encoder := model.description.encoder):
        return fetcher_for(trees)
    lacking = "vectors" if encoder != corpus.encoder else None
    if not lacking and model.scorer.reads_attention:
        first = Fetcher(corpus.connection, vectors=True).document(corpus.document_ids()[0])
        lacking = None if ATTENTION in first.words else "attention weights"
    if not lacking:
        return fetcher_for(trees, vectors=True)
    cause = f"model reads {lacking} from {encoder}, which corpus '{corpus.name}' lacks"
    if encoder not in PINS:
        raise SucreError(f"the {cause}; add them with {annotate_hint(corpus, encoder)}")
    annotator = replace(
        vector_annotator(encoder, path, trust, progress), device=device, quick=quick
    )
    progress.note(
        f"The {cause}, so they are computed now. {annotate_hint(corpus, encoder)} stores them."
    )
    return partial(_EncodingFetcher, without=unread_columns(trees), annotator=annotator)
