import pytest

from sucre.detection.learned.candidates import CandidateScheme, find_candidates, learn_scheme
from sucre.preprocess.prepare import prepare

DOG = """the/DET/3/det old/ADJ/3/amod dog/NOUN/6/nsubj of/ADP/5/case Ann/PROPN/3/nmod \
    barked/VERB/0/root ./PUNCT/6/punct"""
PAIR = "Ann/PROPN/4/nsubj and/CCONJ/3/cc Bob/PROPN/1/conj left/VERB/0/root"


@pytest.fixture
def corpus(read):
    """One sentence over and over, with these markables in each."""

    def documents(text, spans, times=10):
        return [prepare(read(text, spans=spans), "en") for _ in range(times)]

    return documents


def texts(candidates):
    return [candidates.text(row) for row in range(len(candidates.markables))]


def test_a_head_takes_each_run_of_dependents_on_each_side(corpus):
    found = find_candidates(corpus(DOG, [])[0], CandidateScheme(["N nsubj"], []))
    beginnings, endings = ("dog", "old dog", "the old dog"), ("", " of Ann")
    assert sorted(texts(found)) == sorted(a + b for a in beginnings for b in endings)
    assert set(found.markables["head"]) == {2}
    assert set(found.markables["syntactic_role"]) == {"subject"}
    assert len(set(found.markables["group"])) == 1


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(0, 4), (4, 4)], ["the old dog of Ann", "Ann"]),
        ([(0, 2)], ["the old dog"]),
        ([(2, 2), (5, 5)], ["dog", "barked"]),
    ],
)
def test_candidates_follow_the_corpus_that_was_learned(corpus, spans, expected):
    documents = corpus(DOG, spans)
    assert texts(find_candidates(documents[0], learn_scheme(documents))) == expected


def test_a_few_cases_rule_out_no_cut(corpus):
    assert learn_scheme(corpus(DOG, [(0, 4)], times=2)) == CandidateScheme(["N nsubj"], [])


def test_a_head_with_no_usual_cut_still_stands_alone(corpus):
    scheme = CandidateScheme(["N nsubj"], ["<amod", "amod<det", "det<", ">nmod", "nmod>"])
    assert texts(find_candidates(corpus(DOG, [])[0], scheme)) == ["dog"]


def test_a_coordination_does_not_compete_with_its_first_conjunct(corpus):
    found = find_candidates(corpus(PAIR, [])[0], CandidateScheme(["N+ nsubj"], []))
    rivalries = dict(zip(texts(found), found.markables["group"], strict=True))
    assert set(rivalries) == {"Ann", "Ann and Bob"}
    assert rivalries["Ann"] != rivalries["Ann and Bob"]


def test_a_comma_that_ends_a_subtree_may_be_left_out(corpus):
    text = "Ann/PROPN/0/root ,/PUNCT/3/punct baker/NOUN/1/appos ,/PUNCT/3/punct"
    found = find_candidates(corpus(text, [])[0], CandidateScheme(["N+ root"], []))
    assert texts(found) == ["Ann", "Ann , baker", "Ann , baker ,"]


def test_a_long_list_gives_few_candidates_and_keeps_the_whole(corpus):
    def ends(items):
        text = "things/NOUN/0/root" + " cats/NOUN/1/conj" * items
        return find_candidates(corpus(text, [], 1)[0], CandidateScheme(["N root"], [])).markables[
            "end"
        ]

    assert len(ends(500)) == len(ends(50))
    assert ends(500).max() == 500


def test_gold_markables_do_not_show_through(corpus):
    scheme = CandidateScheme(["N nsubj", "N+ nmod"], [])
    marked, bare = (find_candidates(corpus(DOG, spans)[0], scheme) for spans in ([(1, 2)], []))
    assert texts(marked) == texts(bare)


def test_a_document_with_no_such_head_has_no_candidates(corpus):
    assert texts(find_candidates(corpus(DOG, [])[0], CandidateScheme(["PRON obj"], []))) == []
