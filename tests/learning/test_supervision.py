from dataclasses import replace

import numpy as np
import pytest

from sucre.corpus.links import Links
from sucre.corpus.supervision import Supervision
from sucre.learning.encoding.encoder import learn_statistic
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.optimizer import pooled
from sucre.learning.supervision import folds_of, judged, link_loss
from tests.learning.documents import document_of

# Two markables are marked, and a detector has found two more.
WORDS = [("a", False, "x"), ("b", False, None), ("c", False, None), ("d", True, "x")]
LINKS = Links(np.array([0, 0, 1, 0, 1, 2]), np.array([1, 2, 2, 3, 3, 3]))


def document(**supervision):
    return replace(document_of(WORDS), supervision=Supervision(**supervision))


@pytest.mark.parametrize(
    ("unjudged", "expected"),
    [(None, "111111"), ("singletons", "111111"), ("entities", "110111"), ("mentions", "000100")],
)
def test_which_links_a_partial_corpus_judges(unjudged, expected):
    assert judged(document(unjudged=unjudged), LINKS).tolist() == [c == "1" for c in expected]


def test_a_weight_of_two_is_the_document_twice():
    scores = np.random.default_rng(0).normal(size=LINKS.size)
    once, heavy = (link_loss(document(weight=weight), LINKS) for weight in (1, 2))
    twice = ListwiseLoss.joined([once, once]).derivatives(np.tile(scores, 2))
    for ours, theirs in zip(heavy.derivatives(scores), twice, strict=True):
        assert ours == pytest.approx(theirs.reshape(2, -1).sum(0))


def test_an_unjudged_row_does_not_lower_a_statistic():
    keys, folds = np.ones(12, dtype=np.uint64), np.arange(12) % 4
    labels = np.arange(12) < 4
    partial = learn_statistic(keys, labels, folds, judged=labels)[0]
    assert partial["values"] == learn_statistic(keys[:4], labels[:4], folds[:4])[0]["values"]
    assert partial["values"] > learn_statistic(keys, labels, folds)[0]["values"]


def test_the_copies_of_a_text_share_its_fold():
    origins = ["a", "b", "a", None, None, "c", "b"]
    assert folds_of([document(origin=each) for each in origins]).tolist() == [0, 1, 0, 2, 3, 0, 1]


def test_many_short_documents_share_batches_and_a_few_do_not():
    def batches(count):
        by_document = [[[number] * 10] for number in range(count)]
        join = lambda parts: [row for part in parts for row in part]  # noqa: E731
        return pooled(by_document, len, join, np.random.default_rng(0))

    assert len(batches(50)) == 50
    assert len(many := batches(10_000)) < 300
    assert sorted(row for batch in many for row in batch) == np.repeat(range(10_000), 10).tolist()
