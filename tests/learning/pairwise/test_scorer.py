import numpy as np
import pytest

from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.candidates import Candidates
from sucre.learning.pairwise.scorer import TreeScorer
from sucre.learning.scorer import TrainingSet
from tests.learning.documents import document_of


def test_a_sample_of_links_is_weighted_to_stand_for_all_of_them(monkeypatch):
    document = document_of([("a", False, str(number % 40)) for number in range(400)])
    features, candidates = compile_text("noun: m1h.pos == pos.N").at("link"), Candidates(1)

    def probability(max_values):
        training = TrainingSet([document], features, candidates, max_values=max_values)
        notes = []
        monkeypatch.setattr(training.progress, "note", notes.append)
        scorer, evaluator = TreeScorer.train("tree", training).scorer, Evaluator(document)
        return np.mean(scorer.score(evaluator, candidates.blocks(evaluator)).confidence), notes

    whole, no_notes = probability(10**8)
    sampled, [note] = probability(45_000)
    assert whole == pytest.approx(360 / (360 + 400 * 390 / 2))
    assert sampled == pytest.approx(whole, rel=0.15)
    assert not no_notes and "of the 78,360 links" in note
