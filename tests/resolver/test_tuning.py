from dataclasses import replace

import numpy as np
import pytest

from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.supervision import Supervision
from sucre.evaluation.scoring import conll_f1
from sucre.resolver.model import ModelDescription
from sucre.resolver.tuning import HeldOut, tune
from tests.learning.documents import document_of

ABOUT = ModelDescription("ranker", "full", 100, "gold", False, "en", "none", [], 0, threshold=0.41)


def held_out(entities, confidences, unjudged=None):
    """Each markable has a link to the one before. The key lacks those with no entity."""
    given = document_of([("a", False, entity) for entity in entities])
    key = given.with_markables(given.markables.take(np.flatnonzero([*map(bool, entities)])))
    links = Links(np.arange(len(confidences)), np.arange(len(confidences)) + 1)
    key = replace(key, supervision=Supervision(unjudged=unjudged))
    return HeldOut(key, given, ScoredLinks(links, np.array(confidences)))


def test_an_adapted_model_keeps_its_threshold_unless_another_is_better():
    adapted = replace(ABOUT, adapted=True)
    assert tune(adapted, [held_out("xxyy", [0.99, 1e-9, 0.98])]).threshold == 0.41
    assert 0.6 < tune(adapted, [held_out("xxyy", [0.99, 0.6, 0.98])]).threshold <= 0.8


@pytest.mark.parametrize(
    ("confidences", "unjudged", "is_perfect"),
    [([1, 0, 1], "entities", True), ([1, 1, 1], "entities", False), ([1, 1, 1], "mentions", True)],
)
def test_unmarked_markables_are_wrong_only_in_an_entity_that_is_marked_in_full(
    confidences, unjudged, is_perfect
):
    counts = held_out(["x", "x", None, None], confidences, unjudged).counts(ABOUT)
    assert (conll_f1(counts) == pytest.approx(100)) == is_perfect
