"""What a model has learned, as a whole."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from sucre.learning.scorer import Branch
from sucre.resolver.model import Model, ModelDescription

_MOST_USED = 15


@dataclass(frozen=True)
class ModelSummary:
    description: ModelDescription
    features: int
    measure: str
    most_used: dict[str, float]
    """The features with the largest percentages of the `measure`, the largest first."""
    rules: list[Branch]
    """The top levels of a decision tree."""

    @classmethod
    def of(cls, model: Model, depth: int) -> Self:
        scorer, (measure, amounts) = model.scorer, model.scorer.importance()
        total, ranked = sum(amounts.values()), sorted(amounts.items(), key=lambda pair: -pair[1])
        most_used = {name: 100 * amount / total for name, amount in ranked[:_MOST_USED] if amount}
        rules = scorer.branches(depth)
        return cls(model.description, len(scorer.features), measure, most_used, rules)

    def as_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = asdict(self) | {
            "rules": [branch._asdict() for branch in self.rules]
        }
        return {**plain.pop("description"), **plain}
