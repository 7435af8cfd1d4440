"""`Detector`, the interface of rule detectors and learned ones."""

from collections.abc import Sequence
from typing import Protocol

from sucre.corpus.document import Document
from sucre.fdl.tree import Node


class Detector(Protocol):
    def detect_all(self, documents: Sequence[Document]) -> list[Document]:
        """Copies with the detected markables in place of their own, which are never read."""

    def with_given_zeros(self) -> "Detector | None":
        """If it sets a document's zeros aside and restores them: one that takes them as given."""

    def trees(self) -> list[Node]:
        """The feature expressions that it evaluates, so that their columns can be fetched."""
