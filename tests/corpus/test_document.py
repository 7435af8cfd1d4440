import numpy as np
import pytest

from sucre.corpus.document import Markable, markable_table
from sucre.corpus.table import Table, expand_ranges
from tests.learning.documents import document_of


@pytest.fixture
def document():
    markables = [
        Markable(3, 3, 3, "x"),
        Markable(0, 0, 0),
        Markable(0, 2, 2, "x", parts=((0, 0), (2, 2))),
        Markable(1, 1, 1),
    ]
    words = [(string, string == "it", None) for string in ("red", "old", "kite", "it")]
    return document_of(words).with_markables(markable_table(markables))


def test_markables_are_in_text_order_with_the_longer_first(document):
    assert list(map(document.text, range(4))) == ["red kite", "red", "old", "it"]
    assert document.pronouns().tolist() == [False, False, False, True]


def test_markables_with_no_entity_are_each_alone(document):
    assert document.chains() == [[0, 3], [1], [2]]


def test_a_column_that_a_table_lacks_is_missing():
    assert Table(2)["gender"].tolist() == [None, None]


def test_spread_lists_each_range():
    owners, positions = expand_ranges(np.array([2, 9, 0]), np.array([4, 9, 1]))
    assert (owners.tolist(), positions.tolist()) == ([0, 0, 2], [2, 3, 0])
