"""Feature ablation: the CoNLL F1 that is lost without each feature or group."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sucre.analysis.experiments.cross_validation import Splits
from sucre.analysis.experiments.experiment import Outcomes
from sucre.corpus.errors import SucreError, suggest
from sucre.evaluation.bootstrap import Difference, Estimate
from sucre.evaluation.scoring import Settings
from sucre.fdl.program import Program


@dataclass(frozen=True)
class AblationOptions:
    only: tuple[str, ...] = ()
    """Features and groups to measure; by default, all."""
    each: bool = False
    """Whether the features of a group are left out one by one."""

    def omitted(self, program: Program) -> dict[str, list[str]]:
        """The features to leave out together, by name. One outside any group is its own group."""
        features = program.at("link")
        singles = {feature.name: [feature.name] for feature in features}
        groups: dict[str, list[str]] = {}
        for feature in features:
            groups.setdefault(feature.group or feature.name, []).append(feature.name)
        known = singles | groups
        if unknown := [name for name in self.only if name not in known]:
            hint = suggest(unknown[0], groups | singles)
            raise SucreError(f"there is no link feature or group '{unknown[0]}'; {hint}")
        chosen = {name: known[name] for name in self.only} or groups
        if self.each or len(groups) == 1:
            chosen = {name: [name] for names in chosen.values() for name in names}
        of_pairs = {feature.name for feature in features if not feature.tree.uses_entities}
        for name, names in chosen.items():
            if of_pairs <= set(names):
                raise SucreError(
                    f"without '{name}', no feature of two markables is left to learn from; "
                    "add one, or choose others with --only"
                )
        return chosen


class Omission(NamedTuple):
    """A feature or a group, left out."""

    name: str
    features: list[str]
    conll: float
    worth: Difference
    """The CoNLL F1 with all features, less `conll`."""


@dataclass(frozen=True)
class Ablation:
    documents: int
    folds: int
    seeds: int
    settings: Settings
    conll: Estimate
    """With all features."""
    omissions: list[Omission]
    """The one that is worth most comes first."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "folds": self.folds,
            "seeds": self.seeds,
            "settings": asdict(self.settings),
            "conll": self.conll._asdict(),
            "without": {
                name: {"features": features, "conll": conll, "worth": worth._asdict()}
                for name, features, conll, worth in self.omissions
            },
        }


def summarise_ablation(
    omitted: Mapping[str, list[str]], outcomes: Outcomes, splits: Splits, settings: Settings
) -> Ablation:
    """The first variant has all features, and each later one lacks an entry of `omitted`."""
    omissions = [
        Omission(name, features, outcomes.f1(variant).value, outcomes.difference(0, variant))
        for variant, (name, features) in enumerate(omitted.items(), 1)
    ]
    omissions.sort(key=lambda each: -each.worth.value)
    sizes = len(splits.documents), splits.fold_count, len(splits.seeds)
    return Ablation(*sizes, settings, outcomes.f1(0), omissions)
