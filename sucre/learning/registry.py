"""The link scorers, by the name that --classifier gives."""

from sucre.corpus.errors import SucreError, suggest
from sucre.learning.pairwise.scorer import EstimatorScorer, LinearScorer, TreeScorer
from sucre.learning.ranker.scorer import Ranker
from sucre.learning.scorer import LinkScorer

SCORERS: dict[str, type[LinkScorer]] = {
    "ranker": Ranker,
    "tree": TreeScorer,
    "bayes": LinearScorer,
    "svm": LinearScorer,
    "maxent": LinearScorer,
}


def find_scorer(name: str) -> type[LinkScorer]:
    """A name with a dot or a colon is the import path of an estimator. Nothing is imported here."""
    if name in SCORERS:
        return SCORERS[name]
    if {".", ":"} & set(name):
        return EstimatorScorer
    hint = suggest(name, [*SCORERS, "an import path"])
    raise SucreError(f"there is no classifier '{name}'; {hint}")
