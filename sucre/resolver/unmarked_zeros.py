"""Making up for a corpus that marks only some of its zeros, such as those of characters.

The link scorer learns from it how likely a restored zero is to corefer and to be marked. In new
text only the first matters.
"""

from collections.abc import Collection

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.links import ScoredLinks
from sucre.corpus.zeros import RESTORED, restored_zeros
from sucre.detection.zeros.restorer import language_of

_ODDS_FACTOR = 2.0


def with_unmarked_zeros(
    document: Document, scored: ScoredLinks, languages: Collection[str]
) -> ScoredLinks:
    """In these languages, the links of restored zeros get better odds."""
    if RESTORED not in document.words or language_of(document) not in languages:
        return scored
    of_zeros = restored_zeros(document.words)[document.markables["head"]][scored.links.second]
    raised = scored.confidence * np.where(of_zeros, _ODDS_FACTOR, 1)
    return scored._replace(confidence=raised / (1 - scored.confidence + raised))
