import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import NO_ROW, Markable, markable_table
from sucre.detection.rules.detector import detect_markables
from sucre.formats.registry import ReadOptions, read_documents, write_documents
from sucre.formats.source import TREE_DEPTH
from sucre.preprocess.prepare import prepare
from sucre.preprocess.syntax.dependencies import roots_and_depths
from tests.preprocess.printing import links
from tests.trees import read_bits, read_text

HOUSE = """(S (NP (NP (NNP John) (POS 's)) (JJ old) (NN town) (NN house))
              (VP (VBZ is) (ADJP (JJ red))) (. .))"""


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            HOUSE,
            "John:nmod:poss:house 's:case:John old:amod:house town:compound:house "
            "house:nsubj:red is:cop:red red:root .:punct:red",
        ),
        (
            """(S (NP (PRP She)) (VP (VBZ has) (VP (VBN sent) (NP (PRP him)) (NP (NNS toys))
               (PP (IN by) (NP (NN post))))))""",
            "She:nsubj:sent has:aux:sent sent:root him:iobj:sent toys:obj:sent "
            "by:case:post post:obl:sent",
        ),
        (
            "(NP (NNS cats) (, ,) (JJ big) (NNS dogs) (CC and) (NNS mice))",
            "cats:root ,:punct:dogs big:amod:dogs dogs:conj:cats and:cc:mice mice:conj:cats",
        ),
        (
            "(NP (JJ red) (CC and) (JJ white) (NN wine))",
            "red:amod:wine and:cc:white white:conj:red wine:root",
        ),
        (
            """(NP (NP (NNP Ann)) (, ,) (NP (NP (DT a) (NN cook))
               (SBAR (WHNP (WP who)) (S (VP (VBZ sings))))))""",
            "Ann:root ,:punct:Ann a:det:cook cook:appos:Ann who:nsubj:sings sings:acl:relcl:cook",
        ),
    ],
)
def test_penn_trees_give_universal_dependencies(tree, expected):
    document = prepare(read_text(tree), "en")
    assert links(document) == expected
    assert prepare(document, None).features["annotation"] == "penn-trees"


def test_a_possessor_is_headed_by_its_noun():
    document = read_text(HOUSE).with_markables(markable_table([Markable(0, 1), Markable(0, 4)]))
    markables = prepare(document, "en").markables
    assert markables["head"].tolist() == [4, 0]
    assert markables["syntactic_role"].tolist() == ["subject", "possessor"]


def test_tiger_trees_with_a_flat_phrase_and_a_sentence_without_a_tree():
    bits = "Er/PPER/(VROOT(PSEUDO(S* wohnt/VVFIN/* in/APPR/(PP* dem/ART/* Haus/NN/*))))\nAnna/NE/*"
    document = prepare(read_bits(bits), "de")
    assert links(document) == (
        "Er:nsubj:wohnt wohnt:root in:case:Haus dem:det:Haus Haus:obl:wohnt Anna:None"
    )
    assert document.features["annotation"] == "stts-trees"


def test_alpino_trees_with_bare_words():
    bits = (
        "hij/VNW[pers,pron,nomin]/(TOP(SMAIN* heeft/WW[pv,tgw,ev]/* "
        "haar/VNW[bez,det]/(PPART(NP* boek/N[soort,ev]/*) gelezen/WW[vd,vrij]/*)))"
    )
    assert links(prepare(read_bits(bits), "nl")) == (
        "hij:nsubj:gelezen heeft:aux:gelezen haar:nmod:poss:boek boek:obj:gelezen gelezen:root"
    )


TAGS = st.sampled_from(["NN", "CC", ",", "JJ", "IN", "VBZ", "POS", "?"])


BITS = st.sampled_from(["*", "(NP*", "(S(VP*", "*)", "*))", "(PP*)", "(*", "junk", "(X)*", "-"])


@given(st.lists(st.tuples(TAGS, BITS), max_size=14))
def test_any_bits_give_one_tree_and_sound_markables(words):
    text = " ".join(f"w/{tag}/{bit}" for tag, bit in [("NN", "(NP*"), *words])
    document = prepare(read_bits(text), "en")
    governors = document.words["governor"]
    [root] = set(roots_and_depths(governors)[0])
    assert governors[root] == NO_ROW
    for detector in ("trees", "dependencies"):
        found = detect_markables(document, detector).markables
        assert len(set(found["head"])) == len(found)
        assert ((found["begin"] <= found["head"]) & (found["head"] <= found["end"])).all()


def test_the_deepest_tree_needs_no_recursion():
    text = "w/NN/(NP* " * TREE_DEPTH + "w/NN/*" + ")" * TREE_DEPTH
    assert roots_and_depths(prepare(read_bits(text), "en").words["governor"])[1].max() == TREE_DEPTH


def test_derived_syntax_leaves_the_export_as_it_was(corpora):
    path = min((corpora / "openboek" / "dev").iterdir())
    documents = [prepare(each, "nl") for each in read_documents([path], ReadOptions(), print)]
    out = io.StringIO()
    write_documents(documents, "conll2012", out)
    assert documents[0].features["annotation"] == "cgn-trees"
    assert out.getvalue().splitlines() == path.read_text().splitlines()
