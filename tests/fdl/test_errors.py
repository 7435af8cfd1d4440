import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from tests.fdl.engines import all_links
from tests.fdl.expected import LINKS
from tests.fdl.story import USER_COLUMNS, story


def message(source):
    with pytest.raises(SucreError) as caught:
        compile_text(source, name="mine.fdl")
    return str(caught.value)


def test_the_whole_message():
    assert message("# nouns\nboth_nouns: m1h.pos == pos.Noun").splitlines()[:3] == [
        "mine.fdl:2:28: 'pos' has no value 'Noun'",
        "    both_nouns: m1h.pos == pos.Noun",
        "                               ^^^^",
    ]


@pytest.mark.parametrize(
    ("source", "underlined", "advice"),
    [
        ("m1h.pos == pos.Noun", "Noun", "did you mean pos.N?"),
        ('m1h.number == "plurl"', '"plurl"', "did you mean number.plural?"),
        ('m1h.pos in ["N", "VERB"]', '["N", "VERB"]', "did you mean pos.V?"),
        ("m1h.pos == pos.PROPN", "PROPN", "did you mean type.proper, as in m1h.type =="),
        ('m1h.f0 == "PROPN"', '"PROPN"', "did you mean type.proper"),
        ("gender.Masc", "Masc", "did you mean gender.masculine?"),
        ("number.Sing", "Sing", "did you mean number.singular?"),
        ("number.Dual", "Dual", 'feats.Number == "Dual"'),
        ("type.Prs", "Prs", "did you mean type.personal?"),
        ("type.Ind", "Ind", "did you mean type.indefinite?"),
        ("pos.Reflex", "Reflex", "did you mean type.reflexive"),
        ("m1h.Definite", "Definite", "write m1h.feats.Definite"),
        ("m1.subject", "subject", "m1h.subject"),
        ("m1h._rank", "_rank", "a word has no"),
        ("sum(m1a)", "m1a", "m1a.(length(w))"),
        ("markables_between(m1h, m2)", "m1h", "w.markable"),
        ("end group", "end group", "no group to end"),
        ("m1h.lema", "lema", "did you mean lemma?"),
        ("m1.lemma", "lemma", "m1h.lemma"),
        ("m1h.f10", "f10", "a word has no 'f10'"),
        ("link.cosine", "cosine", "a link has no 'cosine'"),
        ("lemma == 1", "lemma", "m1h.lemma"),
        ("m3h.lemma", "m3h", "did you mean m"),
        ("word x: m1h.lemma", "m1h", "Names here: d, w"),
        ("seqmach(m1a, m2a)", "seqmach", "did you mean seqmatch?"),
        ("abs(1, 2)", "abs(1, 2)", "takes 1 argument, not 2"),
        ("x: alias", "alias", "write alias(…)"),
        ("contains(m1h, m2h)", "contains(m1h, m2h)", "in contains: a word has no 'begin'"),
        ("m1h.lemma = m2h.lemma", "=", "write =="),
        ("x: true and false", "and", "write &&"),
        ("true or false", "or", "write ||"),
        ("x: not m1h.empty", "not", "write !"),
        ("not m1h.empty", "not", "write !"),
        ("true & false", "&", "write &&"),
        ("true ? 1 : 2", "?", "if A then B else C"),
        ("x: if true 1", "1", "if A then B else C"),
        ("1 < 2 < 3", "<", "join two comparisons"),
        ('m1h == "the', '"', "close the quotation"),
        ("m1h == “the”", "“", "straight quotes"),
        ("x: abs(1\ny: 2", "(", "never closed"),
        ("x: abs(1))", ")", "brackets match"),
        ("x: 1 +\ny: 2", "+", "ends too early"),
        ("include universal", "universal", 'include "NAME"'),
        ("m1h.lemma && true", "m1h.lemma", "expected true or false"),
        ("m1h.lemma > 1", "m1h.lemma", "expected a number"),
        ("m1h.lemma == 1", "m1h.lemma == 1", "cannot compare"),
        ('if true then 1 else "a"', 'if true then 1 else "a"', "of one kind"),
        ("[1] == [1]", "[1]", "x in [a, b]"),
        ("missing(link)", "link", "link.NAME"),
        ("x: m1", "m1", "cannot be a markable"),
        ('matches(m1h, "(")', '"("', "bad pattern"),
        ('matches(m1h, "a*+")', '"a*+"', "every database"),
        ("1e999", "1e999", "out of range"),
        ("x: 1\nx: 2", "x", "already a link feature"),
        ("status: 1", "status", "another name"),
        ("wrd x: 1", "wrd x", "did you mean word?"),
        ("admit nearest 0: true", "admit nearest 0", "admit nearest 4"),
        ("admit: any(e1)", "any(e1)", "use m1 and m2"),
        ("let m1 = 1", "m1", "is a variable"),
        ("let f(a, a) = a", "(a, a)", "repeated"),
        ("let f(word) = wrd.lemma", "wrd", "did you mean word?"),
        ("let f(a) = lowr(a)", "lowr", "did you mean lower?"),
        ("let f(a) = f(a)", "f", "unknown function"),
    ],
)
def test_a_mistake_is_underlined_and_explained(source, underlined, advice):
    text = message(source)
    _, line, carets, *_ = text.splitlines()
    assert line[carets.index("^") : len(carets)] == underlined
    assert advice in text


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("a: m1h.lema\nb: 1\nc: m1h.pos == pos.Noun\nd2: a", [1, 3]),
        ("a: (1\nb: 1 = 2\nc: 3\ne: 1 $ 2", [1, 2, 4]),
        ("x y z\n" * 50, list(range(1, 11))),
    ],
)
def test_several_mistakes_at_once_and_each_once(source, lines):
    assert list(map(int, re.findall(r"^mine\.fdl:(\d+):", message(source), re.M))) == lines


PIECES = [*"()[],.:=!-+\"'\\#\n\r\x00é1", "", "&&", "==", " in ", " if ", " then ", "let ", "word "]
PIECES += ["m1", "m2a", "e1", "w", "d", "link", "[1]", "pos", "true", ".all", ".next", "first"]


@settings(max_examples=400)
@given(st.sampled_from(list(LINKS)), st.randoms(use_true_random=True))
def test_a_damaged_source_is_refused_or_runs(source, random):
    tokens = re.findall(r"\w+|\W", source)
    for _ in range(random.randint(1, 2)):
        start = random.randrange(len(tokens))
        tokens[start : start + random.randint(0, 3)] = [random.choice(PIECES)]
    try:
        program = compile_text("".join(tokens), USER_COLUMNS)
    except SucreError as error:
        assert re.match(r"text:\d+:\d+: ", str(error))
        return
    frame = Evaluator(story()).links(*all_links(story()))
    assert all(len(frame.python(feature.tree)) == frame.size for feature in program.at("link"))
