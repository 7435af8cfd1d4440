"""What `sucre.resolve` returns: mentions, entities and replacements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sucre.resolver.text import Mention

__all__ = ["Entity", "Mention", "Replacement", "Resolved"]

_DETAILS = ("confidence", "head", "head_start", "kind")


class Entity(NamedTuple):
    mentions: list[Mention]
    representative: str
    """Its best name, or else a short noun phrase."""
    semantic_class: str | None
    source: Mention
    """The mention that the representative is taken from."""


class Replacement(NamedTuple):
    """`text` takes the place of `original`, which is the input's `[start:end]`."""

    start: int
    end: int
    text: str
    original: str
    entity: int
    """An index into the result's `entities`."""
    confidence: float


@dataclass(frozen=True)
class _Fields:
    """All that a result compares, prints and gives to `dataclasses.asdict`."""

    chains: list[list[Mention]]
    """The entities that are mentioned more than once, in order of appearance."""
    resolved: str
    """The text with its anaphors replaced."""


class Resolved(_Fields):
    entities: Sequence[Entity] = ()
    """One for each chain."""
    replacements: Sequence[Replacement] = ()
    """In text order; they never overlap."""
    id: Any = None
    """From `resolve_many`: the item's own id, or else its position."""
    error: str | None = None
    """From `resolve_many`: why the item could not be resolved."""

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_dict`. It also reads a line of `sucre resolve --format jsonlines`."""
        entities = list(map(_entity, data["entities"]))
        result = cls([entity.mentions for entity in entities], data["resolved"])
        result.entities = entities
        result.replacements = [Replacement(**each) for each in data["replacements"]]
        result.id, result.error = data.get("id", data.get("doc_key")), data.get("error")
        return result

    def to_dict(self) -> dict[str, Any]:
        """Everything, as dicts and lists for JSON."""
        return {
            "id": self.id,
            "error": self.error,
            "entities": list(map(_entity_dict, self.entities)),
            "replacements": [each._asdict() for each in self.replacements],
            "resolved": self.resolved,
        }


def _entity(data: dict[str, Any]) -> Entity:
    mentions = []
    for each in data["mentions"]:
        mentions.append(mention := Mention(each["text"], each["start"], each["end"]))
        vars(mention).update({name: each[name] for name in _DETAILS})
    source = mentions[data["source"]]
    return Entity(mentions, data["representative"], data["semantic_class"], source)


def _entity_dict(entity: Entity) -> dict[str, Any]:
    mentions = [each._asdict() | vars(each) for each in entity.mentions]
    return entity._asdict() | {"mentions": mentions, "source": entity.mentions.index(entity.source)}
