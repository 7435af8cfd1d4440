"""From a document's annotation to folds, labels and weights. What it leaves unjudged gives none."""

from collections.abc import Sequence

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import Links
from sucre.corpus.table import Array, distinct, missing
from sucre.learning.listwise import ListwiseLoss

FOLDS = 4
"""Training documents go in turn into this many folds. The first is held out for tuning."""


def folds_of(documents: Sequence[Document]) -> Array:
    origins = (each.supervision.origin or number for number, each in enumerate(documents))
    return np.asarray(distinct(origins)[1] % FOLDS)


def judged(document: Document, links: Links) -> Array:
    """A mask of the links that the annotation calls right or wrong.

    A detected markable that the corpus does not mark has no entity.
    """
    unjudged = document.supervision.unjudged
    if unjudged in (None, "singletons"):
        return np.ones(links.size, dtype=bool)
    marked = ~missing(document.markables["entity"])
    first, second = marked[links.first], marked[links.second]
    return np.asarray(first | second if unjudged == "entities" else first & second)


def link_loss(document: Document, links: Links, new_entity: bool = True) -> ListwiseLoss:
    labels = links.coreferent(document.entity_numbers())
    return ListwiseLoss(labels, links.second, new_entity, row_weights(document, links.size))


def row_weights(document: Document, count: int) -> Array:
    return np.full(count, document.supervision.weight, dtype=np.float32)
