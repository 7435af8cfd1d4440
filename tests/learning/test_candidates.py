"""The link generator against definitions that try every pair."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning import candidates as links
from sucre.learning.candidates import Candidates, training_links
from tests.learning.documents import document_of, word_lists

modes = st.sampled_from(["full", "noun", "pronoun"])
block_sizes = st.sampled_from([1, 7, 60_000])
windows = st.integers(1, 5)

CONDITIONS = {
    "m1h.lemma == m2h.lemma": lambda a, b: a[0] and a[0] == b[0],
    "m2h.lemma == m1h.lemma && m1h.pos == pos.N": lambda a, b: a[0] and a[0] == b[0] and not a[1],
    "m1h.lemma == m2h.lemma && m1h.pos != m2h.pos": lambda a, b: (
        a[0] and a[0] == b[0] and a[1] != b[1]
    ),
    "length(m1h.lemma) == length(m2h.lemma)": lambda a, b: a[0] and b[0] and len(a[0]) == len(b[0]),
    "(m1h.pos == pos.N) == (m2h.pos == pos.PRON)": lambda a, b: a[1] != b[1],
    "m1h.lemma != m2h.lemma": lambda a, b: a[0] and b[0] and a[0] != b[0],
    "m1h.lemma == m2h.lemma || m2h.pos == pos.PRON": lambda a, b: (a[0] and a[0] == b[0]) or b[1],
    "m2h.pos == pos.PRON": lambda a, b: b[1],
    "true": lambda a, b: True,
}


def pairs_in_mode(words, mode):
    pairs = [(first, second) for second in range(len(words)) for first in range(second)]
    if mode == "noun":
        return [(a, b) for a, b in pairs if not words[a][1] and not words[b][1]]
    return [(a, b) for a, b in pairs if mode == "full" or words[b][1]]


def listed(blocks):
    blocks = list(blocks)
    anaphors = [anaphor for block in blocks for anaphor in set(block.second.tolist())]
    assert len(anaphors) == len(set(anaphors)), "an anaphor is split between blocks"
    return [pair for block in blocks for pair in zip(*(e.tolist() for e in block), strict=True)]


@pytest.mark.parametrize("sampling", ["paper", "soon", "all"])
@given(word_lists(), modes, block_sizes)
def test_training_links(sampling, words, mode, block_size):
    pairs = pairs_in_mode(words, mode)
    coreferent = [(a, b) for a, b in pairs if words[a][2] and words[a][2] == words[b][2]]
    nearest = {b: a for a, b in coreferent}
    expected = {
        "paper": [(a, b) for a, b in pairs if (a, b) not in coreferent or nearest[b] == a],
        "soon": [(a, b) for a, b in pairs if b in nearest and a >= nearest[b]],
        "all": pairs,
    }
    with patch.object(links, "BLOCK_LINKS", block_size):
        assert listed(training_links(document_of(words), sampling, mode)) == expected[sampling]


@given(word_lists(), modes, windows, block_sizes)
def test_window(words, mode, window, block_size):
    with patch.object(links, "BLOCK_LINKS", block_size):
        found = listed(Candidates(window, (), mode).blocks(Evaluator(document_of(words))))
    assert found == [(a, b) for a, b in pairs_in_mode(words, mode) if b - a <= window]


admissions = st.lists(
    st.tuples(st.sampled_from(list(CONDITIONS)), st.sampled_from([None, 1, 2])),
    min_size=1,
    max_size=2,
)


@pytest.mark.parametrize("mode", ["full", "noun", "pronoun"])
@given(word_lists(), windows, admissions, block_sizes)
def test_admitted_links(mode, words, window, admitted, block_size):
    far = set()
    for condition, nearest in admitted:
        for b, word in enumerate(words):
            met = [a for a in range(b - window) if CONDITIONS[condition](words[a], word)]
            far |= {(a, b) for a in met[::-1][:nearest]}
    lines = [f"admit {f'nearest {n}' if n else ''}: {condition}" for condition, n in admitted]
    candidates = Candidates(window, compile_text("\n".join(lines)).admissions, mode)
    with (
        patch.object(links, "BLOCK_LINKS", block_size),
        patch.object(links, "_LINKS_AT_ONCE", block_size),
    ):
        found = listed(candidates.blocks(Evaluator(document_of(words))))
    pairs = pairs_in_mode(words, mode)
    assert found == [(a, b) for a, b in pairs if b - a <= window or (a, b) in far]


def test_an_equality_is_looked_up_not_tried_on_every_pair():
    words = [(str(number % 1000), False, None) for number in range(5000)]
    evaluator = Evaluator(document_of(words))
    program = compile_text("admit nearest 1: m1h.lemma == m2h.lemma")
    with patch.object(evaluator, "links", wraps=evaluator.links) as evaluated:
        found = listed(Candidates(1, program.admissions).blocks(evaluator))
    assert [(a, b) for a, b in found if b - a > 1] == [(a, a + 1000) for a in range(4000)]
    assert sum(len(call.args[0]) for call in evaluated.call_args_list) <= 2 * len(words)
