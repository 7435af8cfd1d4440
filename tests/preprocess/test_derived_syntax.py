import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import NO_ROW, Markable, markable_table
from sucre.corpus.errors import SucreError
from sucre.detection.rules.detector import detect_markables
from sucre.formats.limits import TREE_DEPTH
from sucre.formats.registry import ReadOptions, read_documents, write_documents
from sucre.preprocess.annotators.trees import attach_trees
from sucre.preprocess.prepare import prepare
from sucre.preprocess.syntax.dependencies import climb
from tests.trees import read_bits, read_text

HOUSE = """(S (NP (NP (NNP John) (POS 's)) (JJ old) (NN town) (NN house))
              (VP (VBZ is) (ADJP (JJ red))) (. .))"""


def links(document):
    words = document.words
    return " ".join(
        f"{word}:{relation}" + ("" if governor == NO_ROW else f":{words['string'][governor]}")
        for word, relation, governor in zip(
            words["string"], words["deprel"], words["governor"], strict=True
        )
    )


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
    [root] = set(climb(governors)[0])
    assert governors[root] == NO_ROW
    for detector in ("trees", "dependencies"):
        found = detect_markables(document, detector).markables
        assert len(set(found["head"])) == len(found)
        assert ((found["begin"] <= found["head"]) & (found["head"] <= found["end"])).all()


def test_the_deepest_tree_needs_no_recursion():
    text = "w/NN/(NP* " * TREE_DEPTH + "w/NN/*" + ")" * TREE_DEPTH
    assert climb(prepare(read_bits(text), "en").words["governor"])[1].max() == TREE_DEPTH


@pytest.fixture
def parsed(read):
    text = "∅/_/0/_ Tom/PROPN/4/nsubj Lee/PROPN/2/flat left/VERB/0/root"
    return prepare(read(text, spans=[(1, 2)]), "en")


TOM = "(S (NP (NNP Tom) (NNP Lee)) (VP (VBD left)))"


def test_attached_trees_replace_the_syntax_and_the_heads(parsed):
    attach_trees(parsed, read_text(TOM))
    assert links(parsed) == "∅:None Tom:compound:Lee Lee:nsubj:left left:root"
    assert parsed.words["xpos"].tolist() == [None, "NNP", "NNP", "VBD"]
    assert parsed.markables["head"].tolist() == [2]
    assert parsed.features["annotation"] == "penn-trees"


def test_attached_trees_can_leave_the_syntax(parsed):
    before = links(parsed)
    attach_trees(parsed, read_text(TOM), replace_syntax=False)
    assert (links(parsed), parsed.features["annotation"]) == (before, "ud")
    assert detect_markables(parsed, "trees").text(0) == "Tom Lee"


def test_attached_tags_outrank_guesses(read):
    document = prepare(read("We mine", "string"), "en")
    attach_trees(document, read_text("(S (NP (PRP We)) (VP (VBP mine)))"))
    assert document.words["pos"].tolist() == ["PRON", "V"]


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (TOM.replace("Lee", "Li"), "sentence 1, word 2: .*'Tom Lee left' .*'Tom Li left'"),
        (TOM + TOM, "sentence 2, word 1: the corpus has nothing"),
    ],
)
def test_trees_of_other_words_are_refused(parsed, trees, message):
    with pytest.raises(SucreError, match=message):
        attach_trees(parsed, read_text(trees))


def test_derived_syntax_leaves_the_export_as_it_was(corpora):
    path = min((corpora / "openboek" / "dev").iterdir())
    documents = [prepare(each, "nl") for each in read_documents([path], ReadOptions(), print)]
    out = io.StringIO()
    write_documents(documents, "conll2012", out)
    assert documents[0].features["annotation"] == "cgn-trees"
    assert out.getvalue().splitlines() == path.read_text().splitlines()
