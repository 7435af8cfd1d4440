import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.attention import ATTENTION, TARGETS, Attention
from sucre.corpus.document import NO_ROW, Document, Markable, markable_table
from sucre.corpus.renumbering import with_words
from sucre.corpus.table import Table, objects

SIZE = 8
MARKABLES = [
    Markable(0, 3, 2),
    Markable(1, 7, 4, parts=((1, 1), (4, 5), (7, 7))),
    Markable(6, 6, 6),
]


def lettered():
    """Each word depends on the next, attends to the first, and has the last for its speaker."""
    rows = np.arange(SIZE)
    offsets = np.broadcast_to(-rows[:, None, None], (SIZE, TARGETS, 1))
    words = {
        "string": objects("abcdefgh"),
        "governor": np.append(rows[1:], NO_ROW),
        "speaker_wrdnum": np.full(SIZE, float(SIZE)),
        ATTENTION: Attention(offsets, np.ones_like(offsets)).column(),
    }
    return Document("d", Table(1), Table(1), Table(SIZE, words), markable_table(MARKABLES))


@given(st.sets(st.integers(0, SIZE - 1), min_size=1), st.lists(st.integers(0, SIZE), max_size=4))
def test_every_reference_follows_its_word(kept, gaps):
    old, kept = lettered(), sorted(kept)
    origins = np.insert(kept, np.minimum(gaps, len(kept)).astype(int), NO_ROW)
    new = with_words(old, origins)
    strings = [*new.words["string"], None]
    offsets, weights = Attention.from_column(new.words[ATTENTION])
    for row in np.flatnonzero(origins != NO_ROW):
        above = origins[row] + 1
        assert strings[new.words["governor"][row]] == ("abcdefgh"[above] if above in kept else None)
        speaker = new.words["speaker_wrdnum"][row]
        assert strings[int(speaker) - 1] == "h" if SIZE - 1 in kept else np.isnan(speaker)
        attended = strings[row + int(offsets[row, 0, 0])] if weights[row, 0, 0] else None
        assert attended == ("a" if 0 in kept else None)

    def words_of(document, origin_of):
        rows = range(len(document.markables))
        found = ([origin_of[word] for word in document.word_indices(row)] for row in rows)
        heads = (origin_of[head] for head in document.markables["head"])
        pairs = zip(heads, found, strict=True)
        return {head: [w for w in words if w in kept] for head, words in pairs if head in kept}

    assert words_of(new, origins) == words_of(old, range(SIZE))
