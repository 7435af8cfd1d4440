import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.table import integers
from sucre.preprocess.annotators.spacy.ud_conversion import Forest, convert, scheme_of
from sucre.preprocess.syntax.dependencies import roots_and_depths

LEMMAS = {
    "is": "be",
    **dict.fromkeys(["ist", "war", "gewesen"], "sein"),
    **dict.fromkeys(["wird", "wurde", "worden"], "werden"),
}


def converted(sentence, scheme="clearnlp"):
    """Each word is form/upos/head/label, then optionally /xpos/entity."""
    rows = [[*word.split("/"), "", ""][:6] for word in sentence.split()]
    forms, upos, heads, labels, xpos, entities = map(list, zip(*rows, strict=True))
    columns = {
        "word": [form.lower() for form in forms],
        "lemma": [LEMMAS.get(form, form) for form in forms],
        "shape": ["d" * len(form) if form.isdigit() else "x" for form in forms],
        "name_part": ["title" if form == "Mr." else None for form in forms],
        "feats": [None] * len(forms),
        **{"upos": upos, "xpos": xpos, "deprel": labels, "entity": entities},
    }
    forest = Forest([int(head) - 1 for head in heads], columns)
    convert(forest, scheme)
    return forest


def printed(forest):
    pairs = zip(forest.governors, forest.labels, strict=True)
    return " ".join(f"{governor + 1}:{label}" for governor, label in pairs)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "saw/VERB/0/root maps/NOUN/1/dobj of/ADP/2/prep Rome/PROPN/3/pobj",
            "0:root 1:obj 4:case 2:nmod",
        ),
        (
            "ran/VERB/0/root out/ADP/1/prep of/ADP/2/prep town/NOUN/3/pobj",
            "0:root 4:case 4:case 1:obl",
        ),
        ("won/VERB/0/root by/ADP/1/prep lying/VERB/2/pcomp", "0:root 3:mark 1:advcl"),
        ("hit/VERB/0/root by/ADP/1/agent us/PRON/2/pobj", "0:root 3:case 1:obl:agent"),
        (
            "he/PRON/2/nsubj is/AUX/0/root king/NOUN/2/attr in/ADP/2/prep name/NOUN/4/pobj",
            "3:nsubj 3:cop 0:root 5:case 3:obl",
        ),
        (
            "he/PRON/2/nsubj is/AUX/0/root in/ADP/2/prep bed/NOUN/3/pobj",
            "4:nsubj 4:cop 4:case 0:root",
        ),
        ("there/PRON/2/expl is/AUX/0/root tea/NOUN/2/attr", "2:expl 0:root 2:nsubj"),
        (
            "a/NOUN/0/root ,/PUNCT/1/punct b/NOUN/1/conj and/CCONJ/3/cc c/NOUN/3/conj",
            "0:root 3:punct 1:conj 5:cc 1:conj",
        ),
        (
            "Mr./PROPN/3/compound Al/PROPN/3/compound//PERSON Ng/PROPN/0/root//PERSON",
            "2:nmod:desc 0:root 2:flat",
        ),
        (
            "Al/PROPN/5/nmod//PERSON “/PUNCT/5/punct/``/PERSON Red/PROPN/5/nmod//PERSON "
            "”/PUNCT/5/punct/''/PERSON Ng/PROPN/0/root//PERSON",
            "0:root 1:punct 1:flat 1:punct 1:flat",
        ),
        ("Acme/PROPN/2/compound//ORG Corp/PROPN/0/root//ORG", "2:compound 0:root"),
        (
            "$/SYM/3/quantmod/$ 2/NUM/3/compound million/NUM/0/root",
            "0:root 3:compound 1:nmod:unmarked",
        ),
        ("made/VERB/0/root him/PRON/3/nsubj go/VERB/1/ccomp/VB", "0:root 1:obj 1:xcomp"),
        ("said/VERB/0/root he/PRON/3/nsubj went/VERB/1/ccomp/VBD", "0:root 3:nsubj 1:ccomp"),
    ],
)
def test_english_trees_take_the_shape_of_ud(sentence, expected):
    assert printed(converted(sentence)) == expected


def test_german_prepositions_and_conjunctions_give_way():
    sentence = (
        "er/PRON/2/sb wohnt/VERB/0/root in/ADP/2/mo Ulm/PROPN/3/nk und/CCONJ/4/cd Bonn/PROPN/5/cj"
    )
    assert printed(converted(sentence, "tiger")) == "2:nsubj 0:root 4:case 2:obl 6:cc 4:conj"


def test_a_mistagged_possessive_loses_its_wrong_number():
    forest = converted("hers/NOUN/0/root")
    forest.columns["feats"] = ["Number=Plur"]
    convert(forest, "clearnlp")
    assert forest.columns["feats"] == ["Poss=Yes|PronType=Prs"]


def test_the_labels_tell_the_scheme():
    assert scheme_of({"nsubj", "pobj"}) == "clearnlp"
    assert scheme_of({"sb", "nk"}) == "tiger"
    assert scheme_of({"nsubj", "obl", "case"}) is None


@given(st.data(), st.sampled_from(["clearnlp", "tiger"]))
def test_any_tree_stays_a_tree(data, scheme):
    def pick(choices):
        return data.draw(st.sampled_from(choices.split()))

    order = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    words = {}
    for rank, word in enumerate(order):
        head = data.draw(st.sampled_from(order[:rank])) + 1 if rank else 0
        label = pick("prep pobj conj cc attr compound nsubj ccomp punct nk cd cj pnc oc pd re sb")
        tags = f"{pick('PROPN ADP VERB')}/{head}/{label if rank else 'root'}"
        words[word] = (
            f"{pick('is ist wird x Mr. de')}/{tags}/{pick('VAFIN VVPP NN')}/{pick('PERSON ORG')}"
        )
    forest = converted(" ".join(words[word] for word in sorted(words)), scheme)
    root = forest.governors.index(-1)
    assert set(roots_and_depths(integers(forest.governors))[0].tolist()) == {root}
    assert forest.labels[root] == "root"


def test_a_very_deep_chain_needs_no_recursion():
    chain = (f"of/ADP/{2 * n + 1}/prep x/NOUN/{2 * n + 2}/pobj" for n in range(3000))
    forest = converted("x/NOUN/0/root " + " ".join(chain))
    assert forest.governors[2::2] == list(range(0, 6000, 2))
