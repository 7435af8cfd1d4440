"""A scorer needs nothing but its class and an entry in the registry."""

import json

import numpy as np

from sucre.corpus.links import ScoredLinks, join_links
from sucre.learning.registry import SCORERS
from sucre.learning.scorer import ExplainedScores, LinkScorer, Trained


class FirstFeature(LinkScorer):
    """Its confidence is the value of the first feature."""

    def __init__(self, features):
        self._feature = features[0]

    @classmethod
    def estimate_memory(cls, words, markables, features, width):
        return words

    @classmethod
    def train(cls, name, training):
        return Trained(cls(training.features), {})

    @classmethod
    def load(cls, name, state, features, trust):
        return cls(features)

    def state(self):
        return {}

    @property
    def features(self):
        return [self._feature]

    def score(self, evaluator, blocks, prune=True):
        links = join_links(blocks)
        return ScoredLinks(
            links, np.nan_to_num(evaluator.links(*links).numbers(self._feature.tree))
        )

    def explain(self, evaluator, blocks, prune=True):
        def shares(links):
            return {self._feature.name: self.score(evaluator, [links]).confidence}

        return ExplainedScores(self.score(evaluator, blocks), shares)


def test_a_new_scorer_trains_decodes_and_explains(sucre, workspace, monkeypatch):
    monkeypatch.setitem(SCORERS, "first", FirstFeature)
    (workspace / "one.fdl").write_text("same_head: m1h.lemma == m2h.lemma")
    sucre.ok("train --corpus demo-train --features one.fdl --classifier first --out first.sucre")
    sucre.ok("decode --corpus demo-dev --model first.sucre --run first")
    explain = "explain --run first --document kite --text 'the kite' --occurrence 1 --json"
    best = json.loads(sucre.ok(explain))["candidates"][0]
    assert best["chosen"] and "kite" in best["markable"]["text"]
    assert best["reasons"] == [{"name": "same_head", "value": True, "share": 1.0}]
