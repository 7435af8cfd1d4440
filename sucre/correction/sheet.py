"""`Sheet`: one annotator's chains in one document, as the editor shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sucre.corpus.document import Document
from sucre.corpus.mentions import Mention
from sucre.correction.differences import Difference, find_differences
from sucre.correction.history import EditKind, State, Step


@dataclass(frozen=True)
class Sheet:
    key: Document
    """For its words."""
    mentions: Mapping[int, Mention]
    """By id, in text order."""
    checked: frozenset[str]
    finished: bool
    version: int
    steps: dict[EditKind, Step] = field(default_factory=dict)
    theirs: Mapping[int, Mention] | None = None
    """Another run's, or the gold ones, shown beside."""

    @property
    def state(self) -> State:
        return State(frozenset(self.mentions.values()), self.checked)

    @cached_property
    def differences(self) -> list[Difference]:
        return [] if self.theirs is None else find_differences(self.mentions, self.theirs)
