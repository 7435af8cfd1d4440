"""German trees, as de_core_news_sm gives them, and what UD's guidelines make of them."""

import pytest

from tests.preprocess.annotators.spacy.test_ud_conversion import converted, printed

TREES = {
    "perfect": (
        "Der/DET/3/nk/ART alte/ADJ/3/nk/ADJA Mann/NOUN/4/sb/NN hat/VERB/0/root/VAFIN "
        "seiner/DET/6/nk/PPOSAT Tochter/NOUN/10/da/NN gestern/ADV/10/mo/ADV ein/DET/9/nk/ART "
        "Buch/NOUN/10/oa/NN gegeben/VERB/4/oc/VVPP ./PUNCT/4/punct/$.",
        "3:det 3:amod 10:nsubj 10:aux 6:det:poss 10:iobj 10:advmod 9:det 10:obj 0:root 10:punct",
    ),
    "passive": (
        "Das/DET/2/nk/ART Haus/NOUN/3/sb/NN wurde/AUX/0/root/VAFIN im/ADP/12/mo/APPRART "
        "Jahr/NOUN/4/nk/NN 1900/NUM/5/nk/CARD von/ADP/12/sbp/APPR einem/DET/9/nk/ART "
        "Architekten/NOUN/7/nk/NN aus/ADP/9/mnr/APPR Wien/PROPN/10/nk/NE gebaut/VERB/3/oc/VVPP "
        "./PUNCT/3/punct/$.",
        "2:det 12:nsubj:pass 12:aux:pass 5:case 12:obl 5:nmod 9:case 9:det 12:obl:agent 11:case "
        "9:nmod 0:root 12:punct",
    ),
    "copula and modal": (
        "Sie/PRON/2/sb/PPER ist/AUX/0/root/VAFIN eine/DET/5/nk/ART gute/ADJ/5/nk/ADJA "
        "Ärztin/NOUN/2/pd/NN ,/PUNCT/2/punct/$, und/CCONJ/2/cd/KON ihr/DET/9/nk/PPOSAT "
        "Bruder/NOUN/10/sb/NN will/AUX/7/cj/VMFIN Lehrer/NOUN/12/pd/NN werden/AUX/10/oc/VAINF "
        "./PUNCT/2/punct/$.",
        "5:nsubj 5:cop 5:det 5:amod 0:root 12:punct 12:cc 9:det:poss 12:nsubj 12:aux 12:xcomp "
        "5:conj 5:punct",
    ),
    "copula in the perfect": (
        "Er/PRON/2/sb/PPER ist/AUX/0/root/VAFIN lange/ADJ/4/nk/ADJA Bürgermeister/NOUN/5/pd/NN "
        "gewesen/AUX/2/oc/VAPP ./PUNCT/2/punct/$.",
        "4:nsubj 4:aux 4:amod 0:root 4:cop 4:punct",
    ),
    "coordination": (
        "Anna/PROPN/7/sb/NE ,/PUNCT/1/punct/$, Peter/PROPN/1/cj/NE und/CCONJ/3/cd/KON "
        "ihre/DET/6/nk/PPOSAT Mutter/NOUN/4/cj/NN wohnen/VERB/0/root/VVFIN in/ADP/7/mo/APPR "
        "Ulm/PROPN/8/nk/NE oder/CCONJ/8/cd/KON in/ADP/10/cj/APPR Bonn/PROPN/11/nk/NE "
        "./PUNCT/7/punct/$.",
        "7:nsubj 3:punct 1:conj 6:cc 6:det:poss 1:conj 0:root 9:case 7:obl 12:cc 12:case 9:conj "
        "7:punct",
    ),
    "relative and complement clause": (
        "Die/DET/2/nk/ART Frau/NOUN/8/sb/NN ,/PUNCT/2/punct/$, deren/DET/5/ag/PRELAT "
        "Hund/NOUN/6/sb/NN bellt/VERB/2/rc/VVFIN ,/PUNCT/8/punct/$, weiß/VERB/0/root/VVFIN "
        ",/PUNCT/8/punct/$, dass/SCONJ/14/cp/KOUS wir/PRON/14/sb/PPER nicht/PART/14/ng/PTKNEG "
        "kommen/VERB/14/oc/VVINF können/AUX/8/oc/VMINF ./PUNCT/8/punct/$.",
        "2:det 8:nsubj 6:punct 5:det:poss 6:nsubj 2:acl:relcl 2:punct 0:root 13:punct 13:mark "
        "13:nsubj 13:advmod 8:ccomp 13:aux 8:punct",
    ),
    "title and genitive": (
        "Bundeskanzlerin/NOUN/4/sb/NN Angela/PROPN/3/pnc/NE Merkel/PROPN/1/nk/NE "
        "traf/VERB/0/root/VVFIN den/DET/6/nk/ART Präsidenten/NOUN/4/oa/NN der/DET/8/nk/ART "
        "Republik/NOUN/6/ag/NN ./PUNCT/4/punct/$.",
        "4:nsubj 1:flat 1:flat 0:root 6:det 4:obj 8:det 6:nmod 4:punct",
    ),
    "comparison": (
        "Peters/PROPN/2/ag/NE Schwester/NOUN/3/sb/NN ist/AUX/0/root/VAFIN größer/ADV/3/pd/ADJD "
        "als/ADP/7/cm/KOKOM ihr/DET/7/nk/PPOSAT Vater/NOUN/4/cc/NN ./PUNCT/3/punct/$.",
        "2:nmod:poss 4:nsubj 4:cop 0:root 7:case 7:det:poss 4:obl 4:punct",
    ),
    "extraposed subject": (
        "Es/PRON/2/sb/PPER ist/AUX/0/root/VAFIN schön/ADV/2/pd/ADJD ,/PUNCT/2/punct/$, "
        "dich/PRON/7/oa/PPER zu/PART/7/pm/PTKZU sehen/VERB/1/re/VVINF ./PUNCT/2/punct/$.",
        "3:expl 3:cop 0:root 7:punct 7:obj 7:mark 3:csubj 3:punct",
    ),
    "adverbial clauses": (
        "Weil/SCONJ/4/cp/KOUS er/PRON/4/sb/PPER müde/ADV/4/pd/ADJD war/AUX/6/mo/VAFIN "
        ",/PUNCT/6/punct/$, ging/VERB/0/root/VVFIN er/PRON/6/sb/PPER nach/ADP/6/mo/APPR "
        "Hause/NOUN/8/nk/NN ,/PUNCT/6/punct/$, um/SCONJ/13/cp/KOUI zu/PART/13/pm/PTKZU "
        "schlafen/VERB/6/mo/VVINF ./PUNCT/6/punct/$.",
        "3:mark 3:nsubj 6:advcl 3:cop 3:punct 0:root 6:nsubj 9:case 6:obl 13:punct 13:mark "
        "13:mark 6:advcl 6:punct",
    ),
    "apposition and locative copula": (
        "Herr/NOUN/9/sb/NN Müller/PROPN/1/nk/NE ,/PUNCT/1/punct/$, der/DET/5/nk/ART "
        "Chef/NOUN/1/app/NN der/DET/7/nk/ART Firma/NOUN/5/ag/NN ,/PUNCT/9/punct/$, "
        "ist/AUX/0/root/VAFIN in/ADP/9/mo/APPR der/DET/12/nk/ART Küche/NOUN/10/nk/NN "
        "./PUNCT/9/punct/$.",
        "12:nsubj 1:flat 5:punct 5:det 1:appos 7:det 5:nmod 1:punct 12:cop 12:case 12:det 0:root "
        "12:punct",
    ),
    "infinitive of a noun": (
        "Der/DET/2/nk/ART Plan/NOUN/9/sb/NN ,/PUNCT/2/punct/$, das/DET/5/nk/ART Haus/NOUN/7/oa/NN"
        " zu/PART/7/pm/PTKZU verkaufen/VERB/2/oc/VVINF ,/PUNCT/9/punct/$, "
        "scheiterte/VERB/0/root/VVFIN ./PUNCT/9/punct/$.",
        "2:det 9:nsubj 7:punct 5:det 7:obj 7:mark 2:acl 2:punct 0:root 9:punct",
    ),
    "free relative": (
        "Wer/PRON/2/sb/PWS lügt/VERB/4/sb/VVFIN ,/PUNCT/4/punct/$, wird/AUX/0/root/VAFIN "
        "bestraft/VERB/4/oc/VVPP ./PUNCT/4/punct/$.",
        "2:nsubj 5:csubj:pass 2:punct 5:aux:pass 0:root 5:punct",
    ),
    "passive in the perfect": (
        "Der/DET/2/nk/ART Brief/NOUN/3/sb/NN ist/AUX/0/root/VAFIN gestern/ADV/5/mo/ADV "
        "geschrieben/VERB/6/oc/VVPP worden/AUX/3/oc/VAPP ./PUNCT/3/punct/$.",
        "2:det 5:nsubj:pass 5:aux 5:advmod 0:root 5:aux:pass 5:punct",
    ),
    "close apposition": (
        "Die/DET/2/nk/ART Stadt/NOUN/4/sb/NN Berlin/PROPN/2/nk/NE liebt/VERB/0/root/VVFIN "
        "den/DET/6/nk/ART Alten/NOUN/4/da/NN ,/PUNCT/6/punct/$, den/PRON/10/oa/PRELS "
        "ich/PRON/10/sb/PPER kenne/VERB/6/rc/VVFIN ./PUNCT/4/punct/$.",
        "2:det 4:nsubj 2:appos 0:root 6:det 4:iobj 10:punct 10:obj 10:nsubj 6:acl:relcl 4:punct",
    ),
    "truncated conjunct": (
        "Einer/PRON/4/sb/PIS von/ADP/1/pg/APPR ihnen/PRON/2/nk/PPER kennt/VERB/0/root/VVFIN "
        "die/DET/8/nk/ART Ein-/X/7/cj/TRUNC und/CCONJ/8/cd/KON Ausgänge/NOUN/4/oa/NN "
        "./PUNCT/4/punct/$.",
        "4:nsubj 3:case 1:nmod 0:root 6:det 4:obj 8:cc 6:conj 4:punct",
    ),
}


@pytest.mark.parametrize(("sentence", "expected"), TREES.values(), ids=TREES)
def test_german_trees_take_the_shape_of_ud(sentence, expected):
    assert printed(converted(sentence, "tiger")) == expected


def test_only_a_verb_that_gave_way_is_an_auxiliary():
    owning = converted("er/PRON/2/sb hat/AUX/0/root/VAFIN Geld/NOUN/2/oa", "tiger")
    perfect = converted("er/PRON/2/sb hat/VERB/0/root/VAFIN gelacht/VERB/2/oc/VVPP", "tiger")
    assert (owning.columns["upos"][1], perfect.columns["upos"][1]) == ("VERB", "AUX")
