"""What features are worth: the CoNLL F1 that is lost without them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sucre.evaluation.bootstrap import Bootstrap, Difference, Estimate
from sucre.evaluation.scoring import Counts, Settings, conll_f1, no_counts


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
    settings: Settings
    conll: Estimate
    """With all features."""
    omissions: list[Omission]
    """The one that is worth most comes first."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "folds": self.folds,
            "settings": asdict(self.settings),
            "conll": self.conll._asdict(),
            "without": {
                name: {"features": features, "conll": conll, "worth": worth._asdict()}
                for name, features, conll, worth in self.omissions
            },
        }


def weigh(
    full: Sequence[Counts],
    without: Mapping[str, tuple[list[str], Sequence[Counts]]],
    folds: int,
    settings: Settings,
) -> Ablation:
    """Counts are by document. `without` has the features and the counts of each omission."""
    bootstrap = Bootstrap(len(full))
    omissions = [
        Omission(
            name,
            features,
            conll_f1(sum(counts, no_counts())),
            bootstrap.difference(full, counts, conll_f1),
        )
        for name, (features, counts) in without.items()
    ]
    omissions.sort(key=lambda each: -each.worth.value)
    return Ablation(len(full), folds, settings, bootstrap.estimate(full, conll_f1), omissions)
