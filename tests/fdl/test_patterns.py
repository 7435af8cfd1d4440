import re

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.fdl import patterns
from sucre.fdl.patterns import for_postgresql, matcher, pattern_problem

ATOMS = [*"ab .^$éA", r"\w", r"\W", r"\b", r"\B", "[^a]", "[]a]", r"\d", "{"]
QUANTIFIERS = ["", "", "*", "+", "?", "{2}", "{0,2}", "{2,}", "{1,3}", "*?", "{2,3}?", "{0}"]
OPENERS = ["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"]


def joined(*parts):
    return st.tuples(*(st.sampled_from(p) if isinstance(p, list) else p for p in parts)).map(
        "".join
    )


PATTERNS = st.recursive(
    st.sampled_from(ATOMS) | joined(["a", ".", r"\w"], QUANTIFIERS),
    lambda inner: joined(inner, ["", "", "|"], inner) | joined(OPENERS, inner, [")"], QUANTIFIERS),
    max_leaves=6,
)


@settings(max_examples=400)
@given(joined(["", "^", "(?i)^"], PATTERNS, ["", "$"]), st.lists(st.text("aab é1\nÉ", max_size=5)))
@example("^(ab){2,3}$", ["ab" * count for count in range(5)])
@example("(?<=a(b.){2})1", ["ababa1", "aba1"])
def test_the_search_without_backtracking_finds_what_python_does(pattern, texts):
    assume(not pattern_problem(pattern))
    regex = re.compile(pattern.replace("$", r"\Z"), re.S)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(patterns, "_PATHS_FOR_EACH_TOKEN", -1)
        found = list(map(matcher.__wrapped__(pattern), texts))
    assert found == [bool(regex.search(text)) for text in texts]


@pytest.mark.parametrize(
    "pattern",
    [
        r"^(\w+ ?)+$",
        r"(?i)^(?=B)(\b[A-Z]+\b\s*|\w)*(?<!,)$",
        r"^(\w{1,255} ?){1,255}$",
        r"^([a-z ]*a){20}$",
        "^" + "(" * 40 + "[abn ]*" + ")*" * 40 + "$",
        "^" + "[abn ]*" * 20 + "$",
    ],
)
def test_patterns_on_which_backtracking_would_never_end(pattern):
    words = " ".join(["banana"] * 200)
    assert matcher(pattern)(words)
    assert not matcher(pattern)(f"{words} , banana")


def test_both_back_ends_on_such_a_pattern(engines):
    text = '"the considerably overgrown northernmost Mediterranean gardens " + mh'
    program = engines.compile(rf'markable plain: matches({text} + ",", "^(\w+ ?)+$")')
    assert set(engines.numpy(program, "markable")) == {(False,)}
    assert set(engines.sql(program, "markable")) == {(False,)}


def test_too_many_steps_are_refused(monkeypatch):
    monkeypatch.setattr(patterns, "_MAX_STEPS", 0)
    with pytest.raises(SucreError, match="nests too many repetitions"):
        matcher("(" * 25 + "a|b" + "){1,2}" * 25)("ab" * 100)


def test_postgresql_gets_no_scan_within_a_scan():
    assert for_postgresql(r"^(?!.*(?<!a)\b)(?=.*c)") == r"^(?!.*(?<!a)\y)(?=.*c)"
    with pytest.raises(SucreError, match="--engine numpy"):
        for_postgresql("(?=.*(?=.*x))")
