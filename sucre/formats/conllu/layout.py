"""Which dialect of CoNLL-U a document was read from."""

from dataclasses import dataclass
from typing import Self

from sucre.corpus.document import Document
from sucre.formats.round_trip import StoredLayout, stored_layout


@dataclass(frozen=True)
class Layout(StoredLayout):
    FORMAT = "conllu"

    header: str | None = None
    """The value of `global.Entity`."""
    columns: str | None = None
    """The value of `global.columns`, in CoNLL-U Plus."""
    clusters: bool = False
    """Whether its mentions are CorefUD 0.1's `ClusterId` and `MentionSpan`."""

    @classmethod
    def of(cls, document: Document) -> Self:
        text = stored_layout(document, cls.FORMAT)
        return cls.loads(text) if text and text.startswith("{") else cls(text)

    def stored(self) -> str | None:
        """The `layout` column, which for plain CoNLL-U is only the header."""
        return self.dumps() if self.columns or self.clusters else self.header

    @property
    def column_names(self) -> list[str]:
        """UPOSTAG and XPOSTAG are the first version's names for UPOS and XPOS."""
        return (self.columns or "").upper().replace("POSTAG", "POS").split()

    @property
    def has_identity(self) -> bool:
        """Whether its mentions are in Universal Anaphora's column."""
        return "IDENTITY" in self.column_names
