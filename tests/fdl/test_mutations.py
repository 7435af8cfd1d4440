"""A damaged feature file compiles, or is refused with its place."""

import re

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text
from tests.mutations import mutations

SOURCE = """\
let near(a, n) = abs(m2b.stcnum − a.stcnum) <= n   # a comment
group distance
nouns: if near(m1b, 2) then count(m1a[w.pos in [pos.N, pos.V]]) / 2.5 else -1
admit nearest 4: m1h.lemma == m2h.lemma
promote fresh 2: !(seqmatch(m1a, m2a) > 0)
    || m2h.f3 == f3.reflexive
word capital: matches(w.string, "^[A-Z]")
"""
SCRAPS = [
    *'()[]|-*#=.,:"\n\\²',
    *("let", "include", "if", "in", "admit", "m1", "m1a", "e2", "w", "f99", "1e999", '"("', "&&"),
]


def test_damaged_sources():
    assert len(compile_text(SOURCE).rules) == 1
    messages = []
    for text in mutations(SOURCE, SCRAPS, 300):
        try:
            compile_text(text)
        except SucreError as error:
            messages.append(str(error))
    assert 0 < len(messages) < 300
    assert all(re.match(r"text:\d+:\d+: ", message) for message in messages)
