"""What every dialect is read into: words, and a way from a mention's numbers to its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sucre.corpus.document import Span
from sucre.corpus.table import Array
from sucre.formats.jsonlines.layout import is_list_of


class BrokenMentionError(Exception):
    """Its text completes "the mention [3, 1] of cluster 0 ..."."""


@dataclass
class Text:
    """A document's words. Each sequence has an item for each word."""

    strings: list[str]
    sentences: Sequence[Any] | Array | None
    """Labels that change where a sentence begins. None if the file marks no sentences."""
    span: Callable[[Any], Span]
    """The words of a mention as the file gives it."""
    speakers: list[Any] | None = None
    speaker_shape: str = "nested"
    paragraphs: Sequence[int] | None = None
    name: Any = None
    """For a document with no `doc_key`."""
    columns: dict[str, Array] = field(default_factory=dict)
    """Further word columns."""
    heads: list[int | None] | None = None
    replaced_keys: tuple[str, ...] | None = ()
    """The keys that export leaves out, since it writes e2e-coref's. None for that dialect."""


def mention_range(mention: Any, size: int, unit: str = "word", exclusive: bool = False) -> Span:
    """A mention's first and last unit, of `size`. An `exclusive` end is one after the last."""
    if not is_list_of(mention, int) or len(mention) != 2:
        raise BrokenMentionError(f"is not [first {unit}, last {unit}{' + 1' * exclusive}]")
    first, last = mention[0], mention[1] - exclusive
    if min(mention) < 0 or max(first, last) >= size:
        raise BrokenMentionError(f"is outside the text, whose {unit}s count from 0 to {size - 1}")
    if first > last:
        rule = f"; in this layout it must end at its last {unit} + 1"
        raise BrokenMentionError(f"ends before it begins{rule * exclusive}")
    return first, last


def covered_words(span: Span, firsts: list[int], lasts: list[int]) -> Span:
    """The words that a span of pieces or characters touches, given each word's first and last."""
    first, last = bisect_left(lasts, span[0]), bisect_right(firsts, span[1]) - 1
    if first > last:
        raise BrokenMentionError("holds no word")
    return first, last
