"""Moving the markables of one document onto the words of another that has the same text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count, product
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document, Markable, Span, markable_table
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.table import Array, Table
from sucre.corpus.zeros import empty_nodes
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.characters import BLANKS, code_points, merged
from sucre.formats.standoff.document import MARKED_RANGES
from sucre.formats.standoff.files import BRAT, MMAX2, STANDOFF_FORMATS
from sucre.formats.standoff.spelling import Spelling

_BLANK_RUN = re.compile(f"[{BLANKS}]+")
_QUOTED_CHARACTERS = 30


class _Moved(NamedTuple):
    spans: tuple[Span, ...]
    head: int = NO_ROW
    is_widened: bool = False


def transfer_markables(source: Document, target: Document, warn: Callable[[str], None]) -> Table:
    """The markables and entities of `source`, over the words of `target`. Neither is changed.

    They are aligned by words if both have the same, and otherwise by characters, where white space
    does not count. Every markable gets an entity, and a head only if the source gives one.
    """
    place = ": ".join(filter(None, [source.features.get("path"), f"document '{target.name}'"]))
    rows = _same_words(source, target)
    moved = _by_characters(source, target, place) if rows is None else _by_words(source, rows)
    is_standoff = source.features.get("format") in STANDOFF_FORMATS
    exact = _hidden_edges(target) if is_standoff else {}
    markables: dict[tuple[tuple[Span, ...], str], Markable] = {}
    lost, widened = [], []
    for row, (each, entity) in enumerate(zip(moved, _labels(source), strict=True)):
        if not (spans := exact.get(each.spans, each.spans)):
            lost.append(row)
            continue
        if each.is_widened:
            widened.append(row)
        head = each.head if any(first <= each.head <= last for first, last in spans) else NO_ROW
        markable = Markable(spans[0][0], spans[-1][1], head, entity, spans if spans[1:] else None)
        markables.setdefault((spans, entity), markable)
    for affected, text in (
        (widened, "widened {} to whole words"),
        (lost, "left out {} that the document has no words for"),
    ):
        if affected:
            example = source.text(affected[0])[:60]
            warn(f"{place}: {text.format(counted(len(affected), 'markable'))}, such as '{example}'")
    return markable_table(markables.values())


def text_digests(document: Document) -> set[bytes]:
    """Two documents that share one have the same text, white space aside."""
    texts = (_BLANK_RUN.sub("", each.text) for each in _spellings(document))
    return {sha256(text.encode(errors="replace")).digest() for text in texts}


def hidden_markables(document: Document, format: str | None) -> set[int]:
    """The rows of those that a stand-off format cannot hold: zeros, and perhaps those in parts."""
    if format not in STANDOFF_FORMATS or not len(document.markables):
        return set()
    spelling, holds_parts = Spelling(document), format in (BRAT, MMAX2)
    parts = (len(spelling.ranges_of(document.spans(row))) for row in range(len(document.markables)))
    return {row for row, count in enumerate(parts) if not count or (count > 1 and not holds_parts)}


def _labels(source: Document) -> list[str]:
    """Each markable's entity. One that has none gets an unused number."""
    given = source.markables["entity"].tolist()
    taken = set(given)
    unused = (label for label in map(str, count(1)) if label not in taken)
    return [next(unused) if label is None else label for label in given]


def _given_heads(source: Document) -> list[int]:
    markables = source.markables
    heads: list[int] = np.where(markables["head_given"] == 1, markables["head"], NO_ROW).tolist()
    return heads


def _same_words(source: Document, target: Document) -> Array | None:
    """The target's row for each word of the source, or NO_ROW for an empty node that it lacks."""
    strings, other_strings = source.words["string"], target.words["string"]
    empty, other_empty = empty_nodes(source.words), empty_nodes(target.words)
    if strings[~empty].tolist() == other_strings[~other_empty].tolist():
        rows = {address: row for row, address in enumerate(_addresses(target))}
        return np.array([rows.get(address, NO_ROW) for address in _addresses(source)])
    # CoNLL-2012 and JSON Lines write empty nodes as ordinary words.
    return np.arange(len(strings)) if strings.tolist() == other_strings.tolist() else None


def _addresses(document: Document) -> Iterator[tuple[int, bool, int]]:
    """The overt words so far, whether none of them is in this sentence, and the nodes since."""
    overt, opens, since = 0, True, 0
    starts = np.diff(document.words["sentence"], prepend=-1) != 0
    for is_empty, is_start in zip(empty_nodes(document.words).tolist(), starts, strict=True):
        if not is_empty:
            overt, opens, since = overt + 1, False, 0
        else:
            opens, since = (True, 1) if is_start else (opens, since + 1)
        yield overt, opens, since


def _by_words(source: Document, rows: Array) -> Iterator[_Moved]:
    for markable, head in enumerate(_given_heads(source)):
        parts = (rows[first : last + 1] for first, last in source.spans(markable))
        kept = (part[part != NO_ROW].tolist() for part in parts)
        spans = merged((part[0], part[-1]) for part in kept if part)
        yield _Moved(tuple(spans), NO_ROW if head == NO_ROW else int(rows[head]))


def _by_characters(source: Document, target: Document, place: str) -> Iterator[_Moved]:
    own, other = _matching_spellings(source, target, place)
    own_places, other_places = _filled_places(own.text), _filled_places(other.text)
    has_own_text = own.text == source.features.get("text")

    def moved(range_: Range) -> Range:
        first, stop = own_places.searchsorted(range_).tolist()
        if first == stop:
            return (int(other_places[min(first, len(other_places) - 1)]),) * 2
        return int(other_places[first]), int(other_places[stop - 1]) + 1

    marked = source.markables[MARKED_RANGES]
    for markable, head in enumerate(_given_heads(source)):
        ranges = own.ranges_of(source.spans(markable))
        if ranges and has_own_text and marked[markable]:  # they may be less than its tokens
            ranges = marked[markable]
        spans = other.spans_of(ranges := tuple(map(moved, ranges)))
        cuts_a_word = any(other.is_inside_word(edge) for each in ranges for edge in each)
        heads = other.spans_of([moved(own.ranges[head])]) if head in own.ranges else ()
        yield _Moved(spans, heads[0][0] if heads else NO_ROW, cuts_a_word)


def _spellings(document: Document) -> list[Spelling]:
    """A running text may have markup that a file of words lacks, so both forms are tried."""
    from_words = [Spelling(document, False)] if document.features.get("text") else []
    return [Spelling(document), *from_words]


def _matching_spellings(
    source: Document, target: Document, place: str
) -> tuple[Spelling, Spelling]:
    pairs = list(product(_spellings(source), _spellings(target)))
    for own, other in pairs:
        if _BLANK_RUN.sub("", own.text) == _BLANK_RUN.sub("", other.text):
            return own, other
    own, other = max(pairs, key=lambda pair: _common_length(pair[0].text, pair[1].text))
    same = _common_length(own.text, other.text)
    raise SucreError(
        f"{place}: the texts differ. The file has {_quoted(own.text, same)} where the document has "
        f"{_quoted(other.text, same)}; only white space may differ"
    )


def _filled_places(text: str) -> Array:
    """The indices of the characters that are not blank."""
    spaced = _BLANK_RUN.sub(lambda found: " " * len(found[0]), text)
    return np.flatnonzero(code_points(spaced) != ord(" "))


def _common_length(text: str, other: str) -> int:
    """How many of their first characters agree, without the blanks."""
    first, second = (code_points(_BLANK_RUN.sub("", each)) for each in (text, other))
    length = min(len(first), len(second))
    return int(np.append(first[:length] != second[:length], True).argmax())


def _quoted(text: str, same: int) -> str:
    """The text from the word in which it first differs."""
    places = _filled_places(text)
    if same == len(places):
        return "its end"
    index = int(places[same])
    before = _BLANK_RUN.split(text[max(0, index - _QUOTED_CHARACTERS) : index])[-1]
    after = " ".join(text[index : index + _QUOTED_CHARACTERS].split())
    return f"'{before}{after}' (line {text.count(chr(10), 0, index) + 1:,} of the text)"


def _hidden_edges(target: Document) -> dict[tuple[Span, ...], tuple[Span, ...]]:
    """The target's markables that characters cannot show exactly, by the words they come back as.

    One that begins with an empty node is an example. It is not listed if another looks the same.
    """
    spelling = Spelling(target)
    exact = set(map(target.spans, range(len(target.markables))))
    shown = {spans: spelling.spans_of(spelling.ranges_of(spans)) for spans in exact}
    counts = Counter(shown.values())
    return {
        seen: spans for spans, seen in shown.items() if seen and seen != spans and counts[seen] == 1
    }
