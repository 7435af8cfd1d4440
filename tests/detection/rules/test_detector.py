import pytest

from sucre.corpus.errors import SucreError
from sucre.detection.rules.detector import DETECTORS, Conventions, detect_markables
from sucre.preprocess.prepare import prepare
from tests.trees import read_bits, read_text

JUNK_BONDS = """
(S (NP-SBJ (NP (NP (DT The) (NN market))
               (PP (IN for) (NP (NP (QP ($ $) (CD 200) (CD billion)) (-NONE- *U*))
                                (PP (IN of) (NP (JJ high-risk) (NN junk) (NNS bonds))))))
           (, ,)
           (VP (VBN battered)
               (PP (IN by) (NP (NP (NP (DT a) (NN succession)) (PP (IN of) (NP (NNS defaults))))
                               (CC and)
                               (NP (NP (JJ huge) (NN price) (NNS declines))
                                   (NP-TMP (DT this) (NN year))))))
           (, ,))
   (ADVP (RB practically)) (VP (VBD vanished) (NP-TMP (NNP Friday))) (. .))
"""
JUNK_BONDS_UD = (
    "The/DET/2/det market/NOUN/26/nsubj for/ADP/4/case $/SYM/2/nmod 200/NUM/6/compound "
    "billion/NUM/4/nummod of/ADP/10/case high-risk/ADJ/10/amod junk/NOUN/10/compound "
    "bonds/NOUN/4/nmod ,/PUNCT/12/punct battered/VERB/2/acl by/ADP/15/case a/DET/15/det "
    "succession/NOUN/12/obl of/ADP/17/case defaults/NOUN/15/nmod and/CCONJ/21/cc huge/ADJ/21/amod "
    "price/NOUN/21/compound declines/NOUN/15/conj this/DET/23/det year/NOUN/21/nmod:unmarked "
    ",/PUNCT/2/punct practically/ADV/26/advmod vanished/VERB/0/root Friday/PROPN/26/obl:unmarked "
    "./PUNCT/26/punct"
)
JUNK_BOND_MARKABLES = [
    "The market for $ 200 billion of high-risk junk bonds",
    "$ 200 billion of high-risk junk bonds",
    "high-risk junk bonds",
    "a succession of defaults",
    "defaults",
    "huge price declines",
    "this year",
    "Friday",
]


def texts(document, detector=None, switches=""):
    found = detect_markables(document, detector, Conventions.parse(switches.split()))
    return [found.text(row) for row in range(len(found.markables))]


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize(
    "tree",
    [
        JUNK_BONDS,
        JUNK_BONDS.replace("-SBJ", "").replace("-TMP", ""),
        JUNK_BONDS.replace("(QP ($ $) (CD 200) (CD billion))", "($ $) (CD 200) (CD billion)"),
    ],
    ids=["treebank", "no function tags", "flat amount"],
)
def test_the_junk_bond_case(tree, detector):
    assert texts(prepare(read_text(tree), "en"), detector) == JUNK_BOND_MARKABLES


def test_the_junk_bond_case_in_universal_dependencies(read):
    assert texts(prepare(read(JUNK_BONDS_UD), "en")) == JUNK_BOND_MARKABLES


COOK = "(NP (NP (DT a) (NN cook)) (SBAR (WHNP (WP who)) (S (VP (VBZ sings)))))"
WHO = "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD did) (NP (DT that)))))"
HURT = "(S (NP (PRP He)) (VP (VBD cut) (NP (PRP himself)) (PP (IN on) (NP (PRP$ his) (NN axe)))))"
TWO = "(NP (NP (CD two)) (PP (IN of) (NP (CD ten) (NN junk) (NNS bonds))))"
PAIR = "(NP (NP (NNP Ann)) (CC and) (NP (DT the) (NN cook)))"
TERMS = "(NP (NP (NNP Ann)) (, ,) (NP (DT the) (NN cook)))"
PAID = "(VP (VBD paid) (NP ($ $) (CD 5)) (NP-TMP (NNP Friday)))"


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize(
    ("tree", "switches", "expected"),
    [
        (COOK, "", "a cook|who"),
        (COOK, "relative-clauses no-relative-pronouns", "a cook who sings"),
        (WHO, "", "that"),
        (WHO, "interrogatives no-demonstratives", "Who"),
        (HURT, "", "He|himself|his axe|his"),
        (HURT, "no-possessives no-reflexives", "He|his axe"),
        (HURT, "no-personal-pronouns no-noun-phrases", "himself|his"),
        (TWO, "", "two of ten junk bonds|ten junk bonds"),
        (TWO, "no-numerals noun-modifiers", "ten junk bonds|junk"),
        (TWO, "inner-phrases", "two|ten junk bonds"),
        (TWO, "inner-phrases shared-heads", "two of ten junk bonds|two|ten junk bonds"),
        (PAIR, "", "Ann|the cook"),
        (PAIR, "no-names", "the cook"),
        (PAIR, "coordinations", "Ann and the cook|the cook"),
        (TERMS, "", "Ann|the cook"),
        (TERMS, "appositions", "Ann , the cook|the cook"),
        (PAID, "", "$ 5|Friday"),
        (PAID, "no-amounts", "Friday"),
        (PAID, "no-dates", "$ 5"),
        ("(NP (NNS cats) (CC and) (JJ big) (NNS dogs))", "", "cats|big dogs"),
        ("(NP (NP (NNP Jo) (POS 's)) (NN hat))", "", "Jo 's hat|Jo 's"),
        ("(NP (DT the) (`` “) (NN end) ('' ”))", "", "the “ end ”"),
        ("(S (NP (PRP I)) (VP (VBP am) (RB not) (NP (DT a) (NN cook))))", "", "I|a cook"),
        ("(S (NP (EX There)) (VP (VBZ is) (NP (NN tea))))", "", "tea"),
    ],
)
def test_conventions(tree, switches, expected, detector):
    assert texts(prepare(read_text(tree), "en"), detector, switches) == expected.split("|")


def test_a_flat_prepositional_phrase_loses_its_preposition():
    bits = "Er/PPER/(S* wohnt/VVFIN/* in/APPR/(PP* dem/ART/* Haus/NN/*))\nAnna/NE/*"
    assert texts(prepare(read_bits(bits), "de")) == ["Er", "dem Haus", "Anna"]


def test_markables_are_described_and_the_gold_ones_untouched(read):
    document = prepare(read("Ann/PROPN/2/nsubj sings/VERB/0/root"), "en")
    found = detect_markables(document).markables
    row = [found[name][0] for name in ("head", "entity", "syntactic_role", "alias")]
    assert row == [0, None, "subject", "ann"]
    assert document.text(0) == "Ann sings"


@pytest.mark.parametrize("detector", [None, *DETECTORS])
def test_a_document_without_syntax_is_sent_to_annotate(read, detector):
    with pytest.raises(SucreError, match="sucre annotate"):
        detect_markables(prepare(read("Ann sings", "string"), "en"), detector)


def test_mistaken_names_list_the_valid_ones(read):
    with pytest.raises(SucreError, match=r"did you mean no-possessives\? .*shared-heads"):
        Conventions.parse(["no-posessives"])
    with pytest.raises(SucreError, match="dependencies, trees"):
        detect_markables(prepare(read(JUNK_BONDS_UD), "en"), "tree")
