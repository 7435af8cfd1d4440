"""The annotator that gives a model its word vectors, and whether it may download its encoder."""

from collections.abc import Collection
from pathlib import Path

from sucre.corpus.progress import Progress
from sucre.preprocess.annotators.encoders import download_note
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.resolver.archive import ModelBytes, digest
from sucre.resources import shipped_with_digest


def vector_annotator(
    encoder: str, model: Path | ModelBytes, trust: Collection[str], progress: Progress
) -> VectorAnnotator:
    """Only a shipped model fetches its encoder unasked: any other file could name anything."""
    note = download_note(encoder)
    download = encoder in trust or bool(note and shipped_with_digest(digest(model)))
    if note and download:
        progress.note(note)
    return VectorAnnotator(encoder, download)
