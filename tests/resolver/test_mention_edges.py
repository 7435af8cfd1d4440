import pytest

from sucre.resolver.mention_edges import with_mended_edges
from tests.formats.text.test_resolved import marked
from tests.spacy_pipeline import needs_spacy


@needs_spacy
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 The son of Mr. and] Mrs. Hill left.", ["The son of Mr. and Mrs. Hill"]),
        ("[1 The son of Dr.] Ann Hill left.", ["The son of Dr. Ann Hill"]),
        ("[1 The mayor of] New York left.", ["The mayor of New York"]),
        ("[1 [2 The mayor], and] then we left.", ["The mayor"]),
        ("I like [1 the town we live in]. Rome is dull.", ["the town we live in"]),
        ("We met [1 Ann] and Bo.", ["Ann"]),
    ],
)
def test_a_markable_does_not_end_in_mid_phrase(source, expected):
    document = with_mended_edges(marked(source))
    assert [*map(document.text, range(len(document.markables)))] == expected
