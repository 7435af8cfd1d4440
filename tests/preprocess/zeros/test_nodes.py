import numpy as np

from sucre.corpus.zeros import PLACE
from sucre.preprocess.zeros.nodes import with_zero_nodes, without_zeros

SPEECH = (
    "1 « _ PUNCT _ 2 punct _; 2 Ven _ VERB Number=Sing|Person=2 4 ccomp _; 3 » _ PUNCT _ 2 punct _;"
    "4 dijo decir VERB Number=Sing|Person=3 0 root _"
)


def with_zeros_at(document, places):
    document.markables[PLACE] = np.array(places, dtype=float)
    document.markables["syntactic_role"] = np.array(["subject"] * len(places), dtype=object)
    return with_zero_nodes(document)


def test_a_zero_between_sentences_belongs_to_that_of_its_host(parsed):
    document = parsed(*(f"1 {verb} _ VERB Person=1 0 root (e1--1)" for verb in ("Vine", "Vi")))
    restored = with_zeros_at(document, [1, 1])
    assert restored.words["sentence"].tolist() == [0, 0, 1, 1]
    assert restored.words["position"].tolist() == [1, 1, 0, 1]
    assert [restored.text(row) for row in (0, 1)] == ["∅ (Vine)", "∅ (Vi)"]


def test_a_subject_is_shared_with_the_infinitive_that_its_verb_controls(parsed):
    document = parsed("1 Quiero _ VERB _ 0 root (e1--1); 2 ir _ VERB _ 1 xcomp _")
    assert with_zeros_at(document, [0]).words["deps"][0] == "1:nsubj|2:nsubj:xsubj"


def test_a_zero_can_be_who_speaks(parsed):
    given = parsed(f"{SPEECH}; 4.1 _ _ _ _ 4 null (e1--1)")
    assert given.words["speaker_wrdnum"][1] == 5
    assert np.isnan(without_zeros(given).words["speaker_wrdnum"]).all()
    restored = with_zeros_at(parsed(f"{SPEECH[:-1]}(e1--1)"), [4])
    assert restored.words["speaker_wrdnum"][1] == 5


def test_no_dependency_is_left_on_a_node_that_was_taken_out(parsed):
    document = parsed("1 Vino _ VERB _ 0 root _; 1.1 _ _ _ _ 1 null _; 2 sola _ ADJ _ 1 xcomp _")
    document.words["deps"][2] = "1:xcomp|1.1:acl"
    assert without_zeros(document).words["deps"].tolist() == ["0:root", None]
