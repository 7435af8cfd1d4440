from sucre.corpus.document import Markable, markable_table
from sucre.preprocess.prepare import describe_markables, prepare


def test_roles_of_a_detectors_markables(read):
    text = """
        Al/PROPN/6/nsubj:pass Bo/PROPN/1/conj Cy/PROPN/2/conj are/AUX/6/cop my/PRON/6/nmod:poss \
        sons/NOUN/0/root heirs/NOUN/6/conj
    """
    document = prepare(read(text, spans=[]), "en")
    detected = document.with_markables(markable_table(Markable(w, w) for w in (0, 2, 4, 5, 6)))
    describe_markables(detected)
    roles = " ".join(detected.markables["syntactic_role"])
    assert roles == "subject subject possessor predicate predicate"


def test_sentence_types(read):
    text = """
        we/PRON/2/nsubj came/VERB/0/root saw/VERB/2/conj
        we/PRON/2/nsubj came/VERB/0/root they/PRON/4/nsubj left/VERB/2/conj
        men/NOUN/0/root who/PRON/3/nsubj sang/VERB/1/acl:relcl
        no syntax
    """
    types = prepare(read(text), "en").sentences["type"]
    assert list(types) == ["simple", "compound", "complex", None]
