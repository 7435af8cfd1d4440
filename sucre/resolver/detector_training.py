"""The first half of training: the detector, and the markables that the link scorer learns from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sucre.corpus.document import Document
from sucre.corpus.table import objects
from sucre.detection.learned.detector import (
    MIN_CONFIDENCE,
    MIN_CONFIDENCE_WITH_ZEROS,
    LearnedDetector,
)
from sucre.detection.learned.scorer import ScorerTraining
from sucre.detection.learned.training import train_detector
from sucre.detection.zeros.restorer import language_of
from sucre.detection.zeros.training import (
    ZeroExample,
    gold_zeros,
    of_corpora_with_zeros,
    train_restorer,
)
from sucre.fdl.program import Program
from sucre.preprocess.zeros.nodes import without_zeros

_WORDS_FOR_BOTH = 50_000
"""With so many words of corpora with zeros, half the documents are enough for each version."""


class DetectorPrograms(NamedTuple):
    spans: Program
    zeros: Program


class Detected(NamedTuple):
    detector: LearnedDetector | None
    keys: list[Document]
    """Those that were given, and then any that are learned from a second time."""
    documents: list[Document]
    """For each key, the markables for the link scorer, in their gold entities."""


def with_origins(keys: Sequence[Document]) -> list[Document]:
    """So that the versions of one document are held out together."""
    return [
        replace(key, supervision=key.supervision._replace(origin=key.supervision.origin or str(n)))
        for n, key in enumerate(keys)
    ]


def detect_out_of_fold(
    keys: Sequence[Document],
    programs: DetectorPrograms,
    base: LearnedDetector | None,
    how: ScorerTraining,
) -> Detected:
    """Train a detector, or adapt `base`.

    New text may come with its zeros or without, so a corpus with zeros is learned in both versions.
    """
    keys = list(map(_with_named_entities, with_origins(keys)))
    with_zeros = of_corpora_with_zeros(keys)
    if sum(len(keys[number].words) for number in with_zeros) > _WORDS_FOR_BOTH:
        bare = with_zeros[::2]
    else:
        bare = with_zeros
        keys += [keys[number] for number in bare]
    versions = keys.copy()
    for number in bare:
        versions[number] = without_zeros(keys[number])
    least = MIN_CONFIDENCE_WITH_ZEROS if bare else MIN_CONFIDENCE
    detector, documents = train_detector(versions, base or programs.spans, how, least)
    if bare:
        examples = [ZeroExample(documents[number], gold_zeros(keys[number])) for number in bare]
        start = base.restorer if base and base.restorer else programs.zeros
        languages = set(map(language_of, keys))
        detector.restorer, restored = train_restorer(examples, languages, start, how)
        for number, document in zip(bare, restored, strict=True):
            documents[number] = document
    return Detected(detector, keys, documents)


def _with_named_entities(key: Document) -> Document:
    """A singleton gets an entity too, since a detected markable without one is a false one."""
    entities = objects(map(str, key.entity_numbers().tolist()))
    return replace(key, markables=key.markables.with_columns(entity=entities))
