"""Detecting markables, and learning to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.table import Array, Table, expand_ranges, objects
from sucre.detection.learned.candidates import Scheme, find_candidates, learn_scheme
from sucre.detection.learned.detector import Detector, choose, train_detector
from sucre.fdl.program import Program
from sucre.pipeline.options import TrainOptions
from sucre.preprocess.syntax.dependencies import Syntax

_NO_SYNTAX = "has no syntax to find markables in; add it with `sucre annotate`"


def _lacks_syntax(document: Document) -> bool:
    return not Syntax(document).parsed.any()


@dataclass
class LearnedDetection:
    detector: Detector

    def __call__(self, document: Document) -> Document:
        if _lacks_syntax(document) and len(document.words) > len(document.sentences):
            raise SucreError(f"document '{document.name}' {_NO_SYNTAX}")
        candidates = find_candidates(document, Scheme(**self.detector.scheme))
        return document.with_markables(
            choose(candidates.markables, self.detector.scores(candidates))
        )


def counterparts(gold: Table, found: Table) -> Array:
    """For each found markable, the gold one that it stands for, or -1.

    A gold markable goes to the one with its span, or else to the closest with its head.
    """
    matched = np.full(len(found), -1)
    order = np.argsort(found["head"], kind="stable")
    heads = found["head"][order]
    ranges = np.searchsorted(heads, gold["head"]), np.searchsorted(heads, gold["head"], "right")
    gold_rows, places = expand_ranges(*ranges)
    found_rows = order[places]
    ends, begins = ((gold[edge][gold_rows], found[edge][found_rows]) for edge in ("end", "begin"))
    overlaps = (np.minimum(*ends) - np.maximum(*begins) + 1) / (
        np.maximum(*ends) - np.minimum(*begins) + 1
    )
    by_span = {span: row for row, span in enumerate(zip(found["begin"], found["end"], strict=True))}
    exact = [
        (row, by_span[span])
        for row, span in enumerate(zip(gold["begin"], gold["end"], strict=True))
        if span in by_span
    ]
    best_first = np.argsort(-overlaps, kind="stable")
    near = zip(gold_rows[best_first].tolist(), found_rows[best_first].tolist(), strict=True)
    placed: set[int] = set()
    for gold_row, found_row in chain(exact, near):
        if gold_row not in placed and matched[found_row] < 0:
            placed.add(gold_row)
            matched[found_row] = gold_row
    return matched


def with_gold_entities(key: Document, found: Table) -> Document:
    """A false markable has no entity."""
    entities = objects([*map(str, key.entity_numbers().tolist()), None])
    return key.with_markables(
        found.with_columns(entity=entities[counterparts(key.markables, found)])
    )


def has_vectors(documents: Sequence[Document]) -> bool:
    return all("vector" in document.words for document in documents)


def learn_detector(
    keys: Sequence[Document], program: Program, options: TrainOptions, progress: Progress
) -> tuple[Detector, list[Document]]:
    """The detector, and the documents with the markables it would find had it never seen them."""
    if all(map(_lacks_syntax, keys)):
        raise SucreError(f"the corpus {_NO_SYNTAX}")
    scheme = learn_scheme(keys)
    candidates = [
        find_candidates(key, scheme) for key in progress.track(keys, "Finding candidates")
    ]
    pairs = progress.track(list(zip(keys, candidates, strict=True)), "Describing candidates")
    examples = ((each, counterparts(key.markables, each.markables) >= 0) for key, each in pairs)
    detector, scores = train_detector(
        examples, scheme._asdict(), program, has_vectors(keys), options.seed, progress
    )
    found = (choose(each.markables, own) for each, own in zip(candidates, scores, strict=True))
    return detector, [with_gold_entities(*pair) for pair in zip(keys, found, strict=True)]
