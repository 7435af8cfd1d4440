import numpy as np
import pytest
from hypothesis import given

from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.encoding.encoder import NO_KEY, text_keys
from tests.learning.documents import document_of, word_lists


@pytest.mark.parametrize(
    "source",
    [
        "m1h.lemma",
        'm1h.lemma + " " + m2h.lemma',
        'if m2h.pos == pos.N then m1h.lemma + " " + (m1h.lemma == m2h.lemma)',
        'if m2h.pos == pos.N then m1h.lemma + " " + m2h.lemma else m2h.lemma',
    ],
)
@given(word_lists(6), word_lists(6))
def test_in_all_documents_equal_texts_and_no_others_share_a_key(source, ours, theirs):
    [feature], pairs = compile_text(source).at("link"), {(None, NO_KEY)}
    for words in (ours, theirs):
        frame = Evaluator(document_of(words)).links(*np.triu_indices(len(words), 1))
        pairs |= {*zip(frame.python(feature.tree), text_keys(frame, feature.tree), strict=True)}
    assert len(pairs) == len({text for text, _ in pairs}) == len({key for _, key in pairs})
