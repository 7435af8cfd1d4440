"""A compiled feature file: its features, `admit` statements and rules, as typed trees."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from sucre.fdl.errors import Place
from sucre.fdl.scope import Definition
from sucre.fdl.tree import Node


class Feature(NamedTuple):
    name: str
    tree: Node
    group: str
    source: str

    @property
    def kind(self) -> str:
        return self.tree.type.kind


class Admission(NamedTuple):
    """An `admit` statement: each anaphor gets its `nearest` far links that meet the condition."""

    condition: Node
    nearest: int | None


class RuleKind(StrEnum):
    ACCESS = auto()
    ORDER = auto()
    DEMOLISH = auto()
    CERTIFY = auto()
    PROMOTE = auto()
    DEMOTE = auto()

    @property
    def is_constraint(self) -> bool:
        """Whether such a rule decides a link outright, and so applies beside a model too."""
        return self in (RuleKind.DEMOLISH, RuleKind.CERTIFY)


class Rule(NamedTuple):
    kind: RuleKind
    name: str
    tree: Node
    weight: float


@dataclass
class Program:
    name: str
    text: str = ""
    """Its source with the included files written in, so that it stands alone."""
    features: dict[str, list[Feature]] = field(default_factory=dict)
    """By level: link, word, markable, sentence, paragraph, document."""
    admissions: list[Admission] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    places: dict[Node, dict[Place, None]] = field(default_factory=dict)
    """Where the user wrote each expression, as an ordered set. Shipped files are left out."""
    definitions: dict[str, Definition] = field(default_factory=dict)
    """The names that a statement after its last one could use."""

    def at(self, level: str) -> list[Feature]:
        return self.features.get(level, [])

    def trees(self) -> list[Node]:
        """Every expression that resolving with this program evaluates."""
        features = [feature.tree for feature in self.at("link")]
        return [*features, *(a.condition for a in self.admissions), *(r.tree for r in self.rules)]
