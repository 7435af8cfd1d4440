"""One table of expected values, on every back end."""

import re

import pytest

from sucre.fdl.compiler import function_names
from tests.fdl.engines import all_links
from tests.fdl.expected import ATOMIC, LINKS

BACK_ENDS = ("numpy", "sql", "printed_sql")

SAMPLE = """
let pronoun2 = m2h.pos == pos.PRON          # a name, not a feature
same_head: m1h.lemma == m2h.lemma           # a link feature; the name is optional
head_rel: m1h.deprel                        # categorical
word capital: matches(w.string, "^[A-Z]")   # atomic features, which can be stored as columns
markable definite: mb.lemma == "the"
pronoun2 && !same_head
m2.definite || m1e.capital
"""


def by_link(engines, rows):
    return dict(zip(zip(*all_links(engines.documents[0]), strict=True), rows, strict=True))


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_link_features(engines, back_end):
    rows = by_link(engines, getattr(engines, back_end)(engines.compile("\n".join(LINKS))))
    found = {
        expression: {link: rows[link][column] for link in expected}
        for column, (expression, expected) in enumerate(LINKS.items())
    }
    assert found == LINKS


def test_atomic_features(engines):
    for level, expected in ATOMIC.items():
        program = engines.compile("\n".join(f"{level} a{i}: {e}" for i, e in enumerate(expected)))
        for back_end in BACK_ENDS:
            columns = zip(*getattr(engines, back_end)(program, level), strict=True)
            assert dict(zip(expected, map(list, columns), strict=True)) == expected


def test_a_file_with_names_and_atomic_features(engines):
    program = engines.compile(SAMPLE)
    for back_end in BACK_ENDS:
        rows = by_link(engines, getattr(engines, back_end)(program))
        assert rows[0, 1] == (False, "nsubj", True, True)
        assert rows[2, 3] == (True, "nsubj", False, False)


def test_the_table_covers_every_function():
    on_both_back_ends = set(function_names()) - {"corefer"}  # SQL has no entities
    assert on_both_back_ends <= set(re.findall(r"(\w+)\(", "\n".join(LINKS)))
