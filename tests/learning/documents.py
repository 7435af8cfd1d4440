"""Documents of one-word markables."""

import numpy as np
from hypothesis import strategies as st

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, objects


def document_of(words):
    """Each word is a lemma, whether it is a pronoun, and an entity."""
    count = len(words)
    columns = {
        "string": objects(word[0] or "?" for word in words),
        "lemma": objects(word[0] for word in words),
        "pos": objects("PRON" if word[1] else "N" for word in words),
        "sentence": np.zeros(count, dtype=np.int64),
        "governor": np.full(count, -1),
    }
    markables = markable_table(Markable(i, i, i, word[2]) for i, word in enumerate(words))
    sentences = Table(1, {"paragraph": np.zeros(1, dtype=np.int64)})
    return Document("made", Table(1), sentences, Table(count, columns), markables)


def word_lists(max_size=24):
    lemmas, entities = st.sampled_from(["a", "bb", "cc", None]), st.sampled_from([*"xyz", None])
    return st.lists(st.tuples(lemmas, st.booleans(), entities), min_size=1, max_size=max_size)
