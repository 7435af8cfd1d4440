import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import NO_ROW, Markable
from sucre.preprocess.heads import fill_heads

TREE = "“/PUNCT/5/punct the/DET/4/det old/ADJ/4/amod dog/NOUN/5/nsubj ran/VERB/0/root ∅/PRON"


def head(document):
    fill_heads(document)
    return document.words["string"][document.markables["head"][0]]


@pytest.mark.parametrize(
    ("markable", "expected"),
    [
        ((0, 3), "dog"),
        ((0, 2), "the"),
        ((0, 0), "“"),
        ((3, 5), "ran"),
        ((5, 5), "∅"),
        (Markable(1, 3, head=2), "old"),
        (Markable(3, 5, parts=((3, 3), (5, 5))), "dog"),
    ],
)
def test_head_from_syntax(read, markable, expected):
    document = read(TREE, spans=[markable])
    assert head(document) == expected
    assert "pos" not in document.words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the old keeper of the light", "keeper"),
        ("a tall , thin clerk , who sang", "clerk"),
        ("the clerk that I met", "clerk"),
        ("the clerk she met", "clerk"),
        ("her brother 's old , dear friend", "friend"),
        ("John 's", "John"),
        ("some of them", "some"),
        ("those who came", "those"),
        ("that man", "man"),
        ("the out - of - town buyer", "buyer"),
        ("“ Mr. Lee ”", "Lee"),
        ("the poor", "poor"),
        ("his", "his"),
        ("!", "!"),
    ],
)
def test_head_of_untagged_english(read, text, expected):
    document = read(text, "string")
    document.features["language"] = "en"
    assert head(document) == expected


def test_head_from_tags_or_punctuation_alone(read):
    assert head(read("a/DT door/NN key/NN lost/VBN today/NN", "string xpos")) == "key"
    assert head(read("de oude man , die zong", "string")) == "man"


@given(st.data())
def test_head_is_the_first_highest_word(read, data):
    order = data.draw(st.permutations(range(data.draw(st.integers(2, 20)))))
    governors, depths = {order[0]: NO_ROW}, {order[0]: 0}
    for place, word in enumerate(order[1:], 1):
        governors[word] = data.draw(st.sampled_from(order[:place]))
        depths[word] = depths[governors[word]] + 1
    size = len(order)
    spans = [(begin, end) for begin in range(size) for end in reversed(range(begin, size))]
    document = read(" ".join(f"w/X/{governors[w] + 1}/dep" for w in range(size)), spans=spans)
    fill_heads(document)
    expected = [min(range(begin, end + 1), key=depths.get) for begin, end in spans]
    assert list(document.markables["head"]) == expected
