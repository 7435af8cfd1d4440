"""Explaining a model as a whole."""

from collections.abc import Collection
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from sucre.corpus.errors import SucreError
from sucre.learning.inspection import feature_use, features_of, tree_rules
from sucre.resolver.model import read_model

_MOST_USED = 15


def describe_model(path: Path, depth: int, trust: Collection[str] = ()) -> dict[str, Any]:
    """How it was trained, its most used features, and for a tree the top `depth` levels."""
    if depth < 1:
        raise SucreError("the depth must be at least 1")
    model = read_model(path, trust)
    use, rules = feature_use(model.linker), tree_rules(model.linker)
    return {
        **asdict(model.description),
        "features": len(features_of(model.linker)),
        "measure": use.measure,
        "most_used": dict(islice(use.percentages.items(), _MOST_USED)),
        "rules": [branch._asdict() for branch in rules.branches(depth)] if rules else [],
    }
