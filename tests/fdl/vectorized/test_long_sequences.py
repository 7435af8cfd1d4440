"""Long sequences are handled in parts or as bit sets, with the same values and in less memory."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, objects
from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized import evaluator, sequences
from sucre.fdl.vectorized.evaluator import Evaluator
from tests.fdl.engines import all_links
from tests.fdl.expected import LINKS
from tests.fdl.story import USER_COLUMNS, story
from tests.fdl.strategies import documents, expressions

OF_ENTITIES = ["seqmatch(e1h.lemma, m2a.lemma)", "count(e1[m.words < m2.words])"]


def values(document, features):
    frame = Evaluator(document).links(*all_links(document))
    program = compile_text("\n".join(f"f{i}: {f}" for i, f in enumerate(features)), USER_COLUMNS)
    return [frame.python(feature.tree).tolist() for feature in program.at("link")]


@settings(max_examples=25)
@given(documents(), st.tuples(*[expressions()] * 6))
@example(story(), [*LINKS, *OF_ENTITIES, "seqmatch(m1a[w != m1e].lemma, m2a[w != m1h].lemma)"])
def test_the_values_are_the_same_in_parts(document, features):
    expected = values(document, features)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluator, "ITEMS_AT_ONCE", 2)
        patch.setattr(sequences, "ITEMS_AT_ONCE", 0)
        patch.setattr(sequences, "_SHORT_ROW", 1)
        assert values(document, features) == expected


@pytest.mark.parametrize(
    ("feature", "less"),
    [
        ("seqmatch(m1a, m2a)", 0),
        ("distinct(between(m2b, m1e))", 2),
        ("count(m2a[w.wrdnum > m1b.wrdnum])", 0),
        ("seqmatch(m1a[w != m1h], m2a[w != m2h])", 1),
    ],
)
def test_nested_markables_take_little_memory(feature, less):
    size, count = 2000, 170
    strings = objects(map(str, range(size)))
    words = Table(size, {"string": strings, "sentence": np.zeros(size, dtype=int)})
    markables = markable_table(Markable(word, size - 1, word) for word in range(count))
    document = Document("deep", Table(1), Table(1), words, markables)
    tracemalloc.start()
    (found,) = values(document, [feature])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == (size - less - all_links(document)[1]).tolist()
    assert peak < 100e6  # one index for each word of each link would take 220 MB
