from collections import Counter, defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sucre.evaluation.matching import matched_rows
from sucre.report.html.markup import Sentences, chain_numbers, matching_numbers
from tests.evaluation.documents import document, labelled


def nest(story):
    return list(Sentences(story, {}))


def written(parts):
    return "".join(
        part
        if isinstance(part, str)
        else f"{'[' if part.first else '<'}{written(part.inside)}{']' if part.last else '>'}"
        for part in parts
    )


def brackets(text, *markables):
    return " / ".join(map(written, nest(document(text, markables))))


def test_nested_markables_are_one_piece_each():
    assert brackets("her old dog ran", (0, 0), (0, 2), (2, 2)) == "[[her] old [dog]] ran"


def test_crossing_markables_gaps_and_sentence_ends_make_several_pieces():
    assert brackets("a b c", (0, 1), (1, 2)) == "[a [b>] <c]"
    assert brackets("a b / c d", (1, 2)) == "a [b> / <c] d"
    assert brackets("a b c", (0, 2, 0, None, ((0, 0), (2, 2)))) == "[a> b <c]"


def test_punctuation_is_attached_but_the_parts_of_a_contraction_are_not():
    story = document("de le chat , oui")
    story.words["space_after"] = np.array([False, True, False, True, True])
    assert nest(story) == [["de le chat, oui"]]


@given(st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=2).map(sorted), max_size=8))
def test_the_pieces_of_a_markable_hold_just_its_words(spans):
    story, words, edges = document("0 1 2 / 3 4 5 6 / 7", spans), defaultdict(list), Counter()

    def walk(parts, rows):
        for part in parts:
            if isinstance(part, str):
                for row in rows:
                    words[row] += map(int, part.split())
            else:
                edges.update({(part.row, "first"): part.first, (part.row, "last"): part.last})
                walk(part.inside, [*rows, part.row])

    walk([part for sentence in nest(story) for part in sentence for part in (part, " ")], ["all"])
    assert words.pop("all") == list(range(8))
    assert words == {row: story.word_indices(row) for row in range(len(spans))}
    assert list(edges.values()) == [1] * 2 * len(spans)


def test_a_response_chain_takes_the_number_of_the_key_chain_it_shares_most_with():
    key, response = labelled("abbbbbacc"), labelled("pxxyyyzzq")
    numbers = chain_numbers(key)
    assert numbers.tolist() == [1, 2, 2, 2, 2, 2, 1, 3, 3]
    partners = matched_rows(key, response, "exact")
    assert matching_numbers(numbers, response, partners).tolist() == [0, 4, 4, 2, 2, 2, 1, 1, 0]
