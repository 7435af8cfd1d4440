import pytest

from sucre.analysis.experiments.ablation import AblationOptions
from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text

FEATURES = """
constant: m1.words > 0
group strings
same_head: m1h.lemma == m2h.lemma
same_start: m1b.string == m2b.string
group agreement
gender: m1h.gender == m2h.gender
"""


def names(text=FEATURES, **options):
    return AblationOptions(**options).omitted(compile_text(text))


def test_what_is_left_out():
    strings = ["same_head", "same_start"]
    assert names() == {"constant": ["constant"], "strings": strings, "agreement": ["gender"]}
    assert list(names(each=True)) == ["constant", *strings, "gender"]
    assert list(names(only=("same_head", "agreement"))) == ["same_head", "agreement"]
    assert list(names(only=("strings",), each=True)) == strings
    assert list(names("group all\na: m1.words\nb: m2.words")) == ["a", "b"]


def test_a_choice_that_cannot_be_measured_is_refused():
    with pytest.raises(SucreError, match="did you mean strings"):
        names(only=("string",))
    with pytest.raises(SucreError, match="without 'a', no feature of two markables"):
        names("a: m1.words\nb: count(e1)")
