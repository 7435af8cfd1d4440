"""Universal part-of-speech tags for words whose corpus has only its own."""

import numpy as np

from sucre.corpus.columns import PARTS_OF_SPEECH
from sucre.corpus.table import Array, Table, objects

_TAGS = {pos: pos for pos in PARTS_OF_SPEECH} | {"N": "NOUN", "V": "VERB"}
UNIVERSAL_TAGS = frozenset({*_TAGS.values(), "PROPN"})


def universal_tags(words: Table) -> Array:
    """Each word's UPOS, from its `pos`, `type` and `deprel`; X where nothing is known."""
    tags = objects(_TAGS.get(pos, "X") for pos in words["pos"].tolist())
    tags[(tags == "NOUN") & (words["type"] == "proper")] = "PROPN"
    auxiliary = (words["deprel"] == "aux") | (words["deprel"] == "cop")
    return np.where((tags == "VERB") & auxiliary, objects(["AUX"]), tags)
