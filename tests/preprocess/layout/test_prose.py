from hypothesis import given
from hypothesis import strategies as st

from sucre.preprocess.layout.lines import paragraphs
from sucre.preprocess.layout.prose import Edit, Prose

SPANS = st.lists(st.tuples(st.integers(0, 26), st.integers(0, 3)), max_size=5)


def sources(prose):
    return [prose.source(index, index + 1) for index in range(len(prose.string))]


def test_a_replacement_stands_for_all_that_it_replaces():
    prose = Prose.of("a&amp;**b\r\nc").edited([Edit(1, 6, "&"), Edit(6, 8)])
    assert prose.string == "a&b\nc"
    assert sources(prose) == ["a", "&amp;", "b", "\r\n", "c"]
    assert prose.left_out() == [(6, 8)]


def test_an_edit_inside_another_is_dropped():
    assert Prose.of("abcdef").edited([Edit(2, 3, "x"), Edit(1, 5, "y")]).string == "ayf"


@given(SPANS, SPANS)
def test_each_character_is_kept_in_its_place_or_left_out(first, second):
    prose = Prose.of(text := "abcdefghijklmnopqrstuvwxyz")
    for spans in (first, second):
        size = len(prose.string)
        prose = prose.edited(Edit(min(a, size), min(a + n, size), " " * (n % 2)) for a, n in spans)
    kept = prose.string.replace(" ", "")
    assert [sources(prose)[index] for index in prose.visible()] == list(kept)
    assert sorted(kept + "".join(text[a:b] for a, b in prose.left_out())) == list(text)


def test_paragraphs_hold_their_trimmed_lines():
    found = [[line[2:] for line in lines] for lines in paragraphs(" a \nb\x1e\n c\n \nd")]
    assert found == [[("a", False), ("b", True), ("c", False)], [("d", False)]]
