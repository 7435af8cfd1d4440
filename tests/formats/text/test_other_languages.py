"""Resolved text leaves an anaphor alone where its language would need another form or order."""

from pathlib import Path

import pytest

from sucre.formats.conllu.reader import read_conllu
from sucre.formats.source import Source
from sucre.formats.text.resolved import resolved_text
from sucre.preprocess.prepare import prepare

PETER = "Peter/PROPN/2/nsubj/(1) lacht/VERB/0/root"
DOG = "Der/DET/2/det/(1 Hund/NOUN/3/nsubj/1) bellt/VERB/0/root"
MARIE = "Voici/VERB/0/root Marie/PROPN/1/obj/(1)"
ANA = "Ana/PROPN/2/nsubj/(1) llegó/VERB/0/root"
HIM = "Ich/PRON/2/nsubj sehe/VERB/0/root ihn/PRON/2/obj/(1)"
HE = "Er/PRON/2/nsubj/(1) geht/VERB/0/root"


def resolved(language, *sentences):
    """A word is form/upos/head/label, then its brackets. A form that ends in + has no space."""
    lines = ["# global.Entity = eid"]
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, upos, head, label, brackets = [*word.split("/"), ""][:5]
            misc = [f"Entity={brackets}"] * bool(brackets) + ["SpaceAfter=No"] * (form[-1] == "+")
            feats = "Person=3|PronType=Prs" if upos == "PRON" and brackets else "_"
            feats = "Poss=Yes|PronType=Prs" if label == "det:poss" else feats
            cells = form.rstrip("+"), "_", upos, "_", feats, head, label, "_", "|".join(misc) or "_"
            lines.append("\t".join([str(number), *cells]))
        lines.append("")
    (document,) = read_conllu(Source(Path("text"), text="\n".join(lines)))
    return " ".join(resolved_text(prepare(document, language)).split())


@pytest.mark.parametrize(
    ("language", "first", "second", "expected"),
    [
        ("de", PETER, HIM, "Ich sehe Peter"),
        ("de", DOG, HIM, "Ich sehe ihn"),
        ("de", DOG, HE, "Der Hund geht"),
        ("de", "Nimm/VERB/0/root den/DET/3/det/(1 Hund/NOUN/1/obj/1)", HE, "Er geht"),
        ("de", "Peters/PROPN/2/nmod:poss/(1) Hund/NOUN/0/root", HE, "Er geht"),
        ("de", PETER, "Sein/DET/2/det:poss/(1) Hund/NOUN/0/root", "Peters Hund"),
        ("de", DOG, "Sein/DET/2/det:poss/(1) Fell/NOUN/0/root", "Sein Fell"),
        (
            "de",
            PETER,
            "Sein/DET/3/det:poss/(1) alter/ADJ/3/amod Hund/NOUN/0/root",
            "Sein alter Hund",
        ),
        ("fr", MARIE, "Elle/PRON/2/nsubj/(1) rit/VERB/0/root", "Marie rit"),
        ("fr", MARIE, "Je/PRON/3/nsubj la/PRON/3/obj/(1) vois/VERB/0/root", "Je la vois"),
        ("fr", MARIE, "Qu'+/SCONJ/3/mark elle/PRON/3/nsubj/(1) rie/VERB/0/root", "Qu'elle rie"),
        ("fr", MARIE, "Qu'/SCONJ/3/mark elle/PRON/3/nsubj/(1) rie/VERB/0/root", "Qu' elle rie"),
        ("fr", MARIE, "Rit+/VERB/0/root -elle/PRON/1/nsubj/(1)", "Rit-elle"),
        ("fr", MARIE, "Son/DET/2/det:poss/(1) chat/NOUN/0/root", "Son chat"),
        ("es", ANA, "Ella/PRON/2/nsubj/(1) canta/VERB/0/root", "Ana canta"),
        ("es", ANA, "La/PRON/2/obj/(1) vi/VERB/0/root", "La vi"),
        (
            "cs",
            "Vidím/VERB/0/root Petra/PROPN/1/obj/(1)",
            "On/PRON/2/nsubj/(1) spí/VERB/0/root",
            "On spí",
        ),
    ],
)
def test_a_phrase_goes_only_where_it_fits_unchanged(language, first, second, expected):
    assert resolved(language, first, second) == f"{resolved(language, first)} {expected}"
