"""An expression has the same values on a document in a batch as on the document alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.batch import bounds, join
from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from tests.fdl.engines import all_links
from tests.fdl.expected import LINKS
from tests.fdl.story import USER_COLUMNS, story
from tests.fdl.strategies import documents, expressions

NO_USER_COLUMNS = dict.fromkeys(
    ["word", "markable", "sentence", "paragraph", "document", "link"], ()
)
# The governor of a root is missing, and so tells nothing of its document.
OF_THE_DOCUMENT = [
    "count(m1h.sentence.all.governor[d.genre == 'fable'])",
    "count(d.all.governor[coalesce(w.lemma, d.genre) == m2.document.genre])",
    "text(d.all.governor.(coalesce(w.lemma, d.genre)))",
    "count(d.all[w.wrdnum == count(d.markables)])",
    "last(d.all).next.lemma",
    "first(d.markables).previous.mrknum",
    "m2.docnum",
]


def check(corpus, features):
    text = "\n".join(f"f{number}: {feature}" for number, feature in enumerate(features))
    trees = [each.tree for each in compile_text(text, NO_USER_COLUMNS | USER_COLUMNS).at("link")]
    batch, links = join(corpus), [np.array(all_links(each)) for each in corpus]
    shifted = (own + start for own, start in zip(links, bounds(batch, "markable"), strict=False))
    together = Evaluator(batch).links(*np.hstack(list(shifted)))
    alone = [Evaluator(each).links(*own) for each, own in zip(corpus, links, strict=True)]
    for feature, tree in zip(features, trees, strict=True):
        expected = [value for frame in alone for value in frame.python(tree)]
        assert together.python(tree).tolist() == expected, feature


@pytest.fixture
def stories():
    corpus = [story(), story(), story()]
    corpus[1].features = {"genre": "news", "id": 7}
    corpus[2].markables = corpus[2].markables.take(np.arange(3))
    corpus[2].links = corpus[2].links.take(np.arange(0))
    return corpus


def test_every_operation(stories):
    check(stories, [*LINKS, *OF_THE_DOCUMENT])


@given(st.lists(documents(), min_size=2, max_size=3), st.tuples(*[expressions()] * 6))
def test_random_expressions(corpus, features):
    check(corpus, features)


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("document f: count(d.markables)", [6, 6, 3]),
        ("paragraph f: p.parnum * 10 + p.docnum", [11, 21, 17, 27, 11, 21]),
        ("sentence f: s.next.stcnum", [2, 3, None] * 3),
    ],
)
def test_atomic_features(stories, feature, expected):
    level = feature.split()[0]
    (compiled,) = compile_text(feature, NO_USER_COLUMNS).at(level)
    assert Evaluator(join(stories)).atomic(level).python(compiled.tree).tolist() == expected
