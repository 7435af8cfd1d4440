"""`Mention`: a markable with its entity, as one value that an edit replaces with another."""

from typing import NamedTuple

from sucre.corpus.document import Span


class Mention(NamedTuple):
    """It counts the words as they are stored, so a restored zero ends just before it begins."""

    spans: tuple[Span, ...]
    head: int
    """NO_ROW until it has been found. A restored zero's is its host."""
    entity: int
    name: str | None = None
    """Its entity's."""
    head_given: bool = False
    role: str | None = None
    """The syntactic role of a restored zero. Those of other markables follow from the syntax."""

    @property
    def begin(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def is_zero(self) -> bool:
        return self.end < self.begin

    @property
    def site(self) -> str:
        """Equal for mentions of the same words: "3-5,8-9", or for a zero of word 4, "4^4"."""
        if self.is_zero:
            return f"{self.begin}^{self.head}"
        return ",".join([f"{begin}-{end}" for begin, end in self.spans])

    def text_order(self) -> tuple[object, ...]:
        """A sort key: by first word, and the longer first."""
        spans = self.spans
        begin, end = spans[0][0], spans[-1][1]
        return begin, end >= begin, -end, self.head, spans, self.entity
