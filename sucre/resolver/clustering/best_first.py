"""Best-first clustering."""

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import Links
from sucre.corpus.table import Array


def best_first(links: Links, confidence: Array, threshold: float, markable_count: int) -> Array:
    """Each markable's antecedent, or NO_ROW.

    From the end of the document, each markable takes its most confident link that reaches the
    threshold, the nearest on a tie. No choice depends on another, so all are made at once.
    """
    antecedents, best = links.antecedents(confidence, markable_count)
    return np.where(best >= threshold, antecedents, NO_ROW)
