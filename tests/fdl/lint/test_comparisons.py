import re
from importlib.resources import files

import pytest

from sucre.fdl.compiler import compile_file, compile_text, shipped_names
from sucre.fdl.lint.comparisons import find_warnings
from sucre.fdl.lint.values import STANDARD_VALUES
from sucre.resources import FEATURES_FOLDER

KIND = 'markable kind: if mh.pos == pos.PRON then "pronoun" else "noun"\n'


def warnings(source, **stored):
    return find_warnings(
        compile_text(source, name="mine.fdl"), lambda _, name: stored.get(name, ())
    )


def test_the_whole_message():
    (warning,) = warnings("# subjects\nsubject: m1h.deprel == deprel.nsubjj")
    assert str(warning).startswith(
        "mine.fdl:2:24: warning: 'deprel' has no standard or stored value 'nsubjj'\n"
        "    subject: m1h.deprel == deprel.nsubjj\n"
        "                           ^^^^^^^^^^^^^\n"
        "did you mean nsubj? Values: nsubj, obj,"
    )


@pytest.mark.parametrize(
    ("source", "underlined", "advice"),
    [
        ('"nsbuj" != m1h.f9', '"nsbuj"', "nsubj?"),
        ('m1h.deprel in ["obj", "nmod:pos"]', '"nmod:pos"', "nmod:poss?"),
        ('"objj" in m1a[w.pos == pos.N].deprel', '"objj"', "obj?"),
        ("coalesce(m1h.deprel, deprel.rot)", "deprel.rot", "root?"),
        ('include "universal"\ndependent(m1, "dett").lemma', '"dett"', "det?"),
        ('m1h.lemma == "noun" || m1h.upos == "noun" ', '"noun"', "NOUN?"),
        ("m1h.feats.Definit", "Definit", "Definite?"),
        ('table t = """\nA\tyes\n"""\nt(m1h) == "yse"', '"yse"', "yes?"),
        ("m1h.case == case.nomnative", "case.nomnative", "nominative?"),
        ('m1.semantic_class == "persn"', '"persn"', "person?"),
        ('coalesce(m1h.number, "none") == "plurl"', '"plurl"', "plural?"),
        (KIND + 'm1.kind in ["noun", "name"]', '"name"', "pronoun, noun"),
        ('word_relation(m1h, m2h) == "synonim"', '"synonim"', "synonym?"),
        ('lower(m1h) == "The"', '"The"', '"the"?'),
        ('prefix(m1h.xpos, 2) == "NNP"', '"NNP"', '"NN"?'),
        ("m1h.f0 == m2h.f1", "m1h.f0 == m2h.f1", "but gender is"),
        ("m1h.number != m2h.deprel", "m1h.number != m2h.deprel", "but deprel is"),
        ("m1h.pos in e2h.type", "m1h.pos in e2h.type", "but type is"),
        ("seqmatch(m1a.pos, m2a.number)", "seqmatch(m1a.pos, m2a.number)", "but number is"),
        ("word x: w.person == 4", "w.person == 4", "1, 2 or 3"),
        ("admit: m1.mrknum - m2.mrknum > 3", "m1.mrknum - m2.mrknum > 3", "m1 comes before m2"),
        ("certify x: m1 == m2", "m1 == m2", "m1 comes before m2"),
        ("count(m1a) < 0", "count(m1a) < 0", "begin at 0"),
        ("m1h.f4 == 1 && m1h.f4 == 2", "m1h.f4 == 1 && m1h.f4 == 2", "write ||"),
    ],
)
def test_a_mistake_is_underlined(source, underlined, advice):
    (warning,) = warnings(source)
    assert (warning.place.text, warning.place.start) == (underlined, source.rindex(underlined))
    assert advice in warning.hint and warning.is_mistake


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        ("m1h.deprel == deprel.sb", {}),
        ("m1h.deprel == deprel.dobj", {}),
        ("m1h.deprel == deprel.NMOD", {}),
        ("m1h.deprel == deprel.nsubj", {"deprel": ["sb", "oa", "punct"]}),
        ('m1h.xpos in ["NN", "NNPP"]', {"xpos": ["NN", "NNP"]}),
        ('d.genre == "poetry"', {"genre": ["news"]}),
        ("m1h.xpos == m2h.gender", {"xpos": ["NN"]}),
        ("m1h.lemma == m1h.lemma", {}),
        ("m1h.case == case.Nom", {}),
        ("m1a.feats.Case", {"feats": ["Number=Sing"]}),
        ("m1h.feats.Number[psr]", {"feats": ["Number[psor]=Sing"]}),
        ('m1h.feats.Number == "Sng"', {"feats": ["Number=Sing"]}),
        ('"Rell" in m1h.feats.PronType', {"feats": ["PronType=Int,Rel"]}),
        ('list x = """\nParis\n"""\nlower(m1h) in x', {}),
    ],
)
def test_what_may_suit_another_corpus_is_no_mistake(source, stored):
    assert [each.is_mistake for each in warnings(source, **stored)] == [False]


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        ("m1h.deprel == deprel.sb", {"deprel": ["sb", "oa"]}),
        ("m1h.deprel == deprel.nsubjj", {"deprel": ["nsubjj", "obj"]}),
        ("m1h.deprel == deprel.vocative", {"deprel": ["nsubj", "obj:own"]}),
        ('m1h.deprel in ["nmod:poss", "poss"] || m1h.deprel == "obl:place"', {}),
        ('m1h.xpos == "NNN" || m1h.lemma == "teh"', {}),
        ("m1h.gender == m2h.natural_gender || m1h.pos == m2h.upos", {}),
        ('prefix(m1h.deprel, 4) == "nsub" || lower(m1h.pos) == "pron"', {}),
        ('let f(how) = if how == "a" then 1 else 2\nf("b")', {}),
        ("m2.mrknum - m1.mrknum <= 1 && m1h.person < 2 && m1h == m2h && count(m1a) <= 0", {}),
        ("m1h.pos == pos.N && m2h.pos == pos.V", {}),
        ('m1h.feats.Case == "Nom" && m1h.feats.Style == "Coll"', {}),
        ('"Rel" in m1h.feats.PronType', {"feats": ["PronType=Int,Rel"]}),
        ('let f(x) = x.feats.Number[psor]\nf(m1h) == "Sing"', {"feats": ["Number[psor]=Sing"]}),
    ],
)
def test_no_false_alarm(source, stored):
    assert warnings(source, **stored) == []


@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_files_give_no_warning(name):
    assert warnings((FEATURES_FOLDER / f"{name}.fdl").read_text("utf-8")) == []
    assert find_warnings(compile_file(name), lambda *_: ["foreign"]) == []


@pytest.mark.parametrize("column", ["case", "semantic_class"])
def test_the_standard_values_are_those_that_preprocessing_gives(column):
    data = files("sucre.preprocess").joinpath("data").rglob("*.toml")
    pattern = rf'\b{column} = "(\w+)"'
    given = {value for path in data for value in re.findall(pattern, path.read_text("utf-8"))}
    assert given == set(STANDARD_VALUES[column].split())
