import pytest

from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError
from sucre.evaluation.matching import match_markables
from tests.evaluation.documents import document

TEXT = "the old king of Spain left"
KING = (0, 4, 2)
MATCHES = ("exact", "partial", "head")


def pairs(keys, responses, match, key_text=TEXT, response_text=TEXT):
    rows = match_markables(document(key_text, keys), document(response_text, responses), match)
    return list(zip(*rows, strict=True))


@pytest.mark.parametrize(
    ("response", "accepted"),
    [
        (KING, {"exact", "partial", "head"}),
        ((1, 2, 2), {"partial", "head"}),
        ((1, 2, 1), {"partial"}),
        ((0, 5, 2), {"head"}),
        ((0, 4, 4), {"exact", "partial"}),
        ((3, 4, 4), set()),
        ((0, 4, 2, None, ((0, 2), (4, 4))), {"partial", "head"}),
        ((0, 4, 4, None, ((0, 1), (4, 4))), set()),
        ((0, 4, 2, None, ((0, 1), (2, 4))), {"exact", "partial", "head"}),
    ],
)
def test_what_each_kind_of_matching_accepts(response, accepted):
    assert {match for match in MATCHES if pairs([KING], [response], match)} == accepted


def test_a_partial_response_stays_out_of_a_gap_in_the_key():
    assert pairs([(0, 4, 2, None, ((0, 2), (4, 4)))], [(2, 4, 2)], "partial") == []


@pytest.mark.parametrize("match", ["partial", "head"])
def test_exact_spans_then_the_greater_overlap_then_the_earlier_win(match):
    assert pairs([KING, (1, 2, 2)], [(1, 2, 2), (2, 2, 2)], match) == [(0, 1), (1, 0)]
    assert pairs([KING], [(1, 2, 2), (2, 4, 2)], match) == [(0, 1)]
    assert pairs([KING], [(1, 2, 2), (2, 3, 2)], match) == [(0, 0)]


@pytest.mark.parametrize("match", ["partial", "head"])
def test_of_equally_good_pairs_the_earlier_markables_go_together(match):
    keys, responses = [(0, 3, 2), (1, 4, 2)], [(1, 2, 2), (2, 3, 2)]
    assert pairs(keys, responses, match) == [(0, 0), (1, 1)]
    assert pairs(keys, responses[1:], match) == [(0, 0)]


def test_repeats_pair_one_to_one():
    assert pairs([KING, KING], [KING, KING, KING], "exact") == [(0, 0), (1, 1)]


def test_heads_are_needed_only_where_they_are_used():
    headless = (0, 4, NO_ROW)
    assert pairs([headless], [headless], "exact") == [(0, 0)]
    assert pairs([KING], [(1, 2, NO_ROW)], "partial") == [(0, 0)]
    assert pairs([KING], [(2, 2, NO_ROW)], "head") == [(0, 0)]
    with pytest.raises(SucreError, match="'the old king of Spain' in the key's document 'story'"):
        pairs([headless], [KING], "partial")
    with pytest.raises(SucreError, match=r"head matching needs heads.*response's"):
        pairs([KING], [headless], "head")


@pytest.mark.parametrize("match", MATCHES)
def test_words_keep_their_place_when_empty_nodes_differ(match):
    texts = "#1:nsubj saw the king", "saw the king"
    assert pairs([(0, 0, 0), (2, 3, 3)], [(1, 2, 2)], match, *texts) == [(1, 0)]


def test_an_empty_node_inside_a_span_is_one_of_its_words():
    case = [(0, 2, 2)], [(0, 1, 1)]
    texts = "the #2:dep king", "the king"
    assert pairs(*case, "exact", *texts) == []
    assert pairs(*case, "partial", *texts) == [(0, 0)]


def test_zeros_pair_by_their_dependencies_wherever_they_stand():
    texts = "#1:nsubj #1:obj saw", "saw #1:obj #1:nsubj"
    assert pairs([(0, 0), (1, 1)], [(1, 1), (2, 2)], "exact", *texts) == [(0, 1), (1, 0)]


def test_zeros_of_different_sentences_do_not_pair():
    texts = "came #1:nsubj / saw", "came / #1:nsubj saw"
    assert pairs([(1, 1)], [(1, 1)], "exact", *texts) == []


@pytest.mark.parametrize("dense_cells", [0, 100])
def test_zeros_with_the_same_dependencies_pair_in_order(monkeypatch, dense_cells):
    monkeypatch.setattr("sucre.evaluation.matching._DENSE_CELLS", dense_cells)
    text, both = "#1:obj #1:obj saw", [(0, 0), (1, 1)]
    assert pairs(both, both, "exact", text, text) == [(0, 0), (1, 1)]
    assert pairs(both, [(1, 1)], "exact", text, text) == [(0, 0)]


def test_a_tie_makes_two_zeros_trade_places():
    texts, both = ("saw #1:nsubj #1:obj", "saw #0:dep #1:obl"), [(1, 1), (2, 2)]
    assert pairs(both, both, "head", *texts) == [(0, 1), (1, 0)]
