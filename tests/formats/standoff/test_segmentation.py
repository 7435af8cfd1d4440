import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.formats.standoff.segmentation import find_words, sentence_starts
from sucre.formats.standoff.vocabulary import link_type, means_identity


def split(text):
    words = find_words(text, [])
    starts = sentence_starts(text, words, np.zeros(len(words), dtype=bool))
    return " ".join("| " * int(new) + text[a:b] for (a, b), new in zip(words, starts, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. O'Hara didn't pay $3.50. It's odd.", "Mr. O'Hara did n't pay $ 3.50 . | It 's odd ."),
        ('"Go!" she said. "No." So did I. Oh', '" Go ! " she said . | " No . " | So did I . | Oh'),
        ("J. Doe (U.S.) wrote a@b.org, www.b.org.", "J. Doe ( U.S. ) wrote a@b.org , www.b.org ."),
        ("« Qu’il parte ! » L’ami rit.", "« Qu’ il parte ! » | L’ ami rit ."),
        ("„Geh.“ Er ging. »Nein«", "„ Geh . “ | Er ging . | » Nein «"),
        ("他来了。她用Python。", "他 来 了 。 | 她 用 Python 。"),
        ("वह आई। राम गया।", "वह आई । | राम गया ।"),
        ("هل جاء؟ نعم.", "هل جاء ؟ | نعم ."),
        ("ის მოვიდა. მან თქვა.", "ის მოვიდა . | მან თქვა ."),
        ("Hi 👩‍👧!", "Hi 👩‍👧 !"),
        ("Title\nOne line\nTwo", "Title | One line | Two"),
        ("It was\nlate when\nAda left\n\nand so", "It was late when Ada left | and so"),
    ],
)
def test_words_and_sentences(text, expected):
    assert split(text) == expected


@given(st.text("aB1 .'\n@他ー\u0301😀-"), st.lists(st.integers(0, 20)))
def test_words_cover_the_text_and_end_at_every_cut(text, cuts):
    words = find_words(text, cuts)
    assert "".join(text[a:b] for a, b in words) == "".join(text.split())
    assert not [cut for cut in cuts for a, b in words if a < cut < b]


def test_a_text_without_punctuation_gets_sentences():
    assert split("la " * 2500).count("|") == 2


def test_names_of_relations():
    same = "Coreference COREF co-ref ana cata appos Equiv Alias IDENT sameAs Koreferenz Coréférence"
    assert all(map(means_identity, [*same.split(), "anaphoric", "coref_class", "refers_to"]))
    other = "bridge:aggr Bridging_anaphora Part-of split_antecedent Coref-Subset near-identity"
    assert not any(map(means_identity, [*other.split(), "not_coref", "Same_Place", "pred", "set"]))
    assert link_type("Coref", "pred") == ("pred", True)
    assert link_type("Roles", "pred") == ("pred", False)
    assert link_type("Bridging", "anaphoric") == ("Bridging:anaphoric", False)
    assert link_type("Bridging", None, ["Bridging"]) == ("Bridging", False)
