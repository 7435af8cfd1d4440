"""Universal Anaphora's IDENTITY column: `(EntityID=1|MarkableID=m1|Min=2` and a bare `)`."""

import re
from collections.abc import Sequence

from sucre.corpus.document import NO_ROW, Document, Markable, Span
from sucre.formats.brackets import ReportBroken
from sucre.formats.source import MARKABLE_WORDS

_BRACKET = re.compile(r"\(([^()]*?)(?:(\))|@?(?=\(|$))|([^()]*)\)|([^()]+)")
_NON_REFERRING = re.compile(r"[-_]Pseudo$")


def read_identity(
    cells: Sequence[str], overt: Sequence[int], report: ReportBroken
) -> tuple[list[Markable], int]:
    """The markables, and the number of non-referring ones, which are left out.

    `overt` lists the words that are not empty nodes. Brackets with one MarkableID are the parts of
    a discontinuous markable.
    """
    parts: dict[object, tuple[dict[str, str], list[Span]]] = {}
    for row, (fields, span) in enumerate(sorted(_match(cells, report), key=lambda each: each[1])):
        name = fields.get("markableid"), fields["entityid"]
        spans = parts.setdefault(name if name[0] else row, (fields, []))[1]
        if spans and spans[-1][1] >= span[0]:
            report(span[0], f"two overlapping mentions have the MarkableID {name[0]}")
        else:
            spans.append(span)
    referring = [each for each in parts.values() if not _NON_REFERRING.search(each[0]["entityid"])]
    markables = []
    for fields, spans in referring:
        begin, end, entity = spans[0][0], spans[-1][1], fields.pop("entityid")
        if end - begin >= MARKABLE_WORDS:
            cause = f"a mention of entity {entity} passes the limit of {MARKABLE_WORDS:,} words"
            report(begin, cause)
            continue
        head = _head(fields.get("min", ""), spans, overt)
        attributes = "|".join(map("=".join, fields.items())) or None
        pieces = tuple(spans) if spans[1:] else None
        markables.append(Markable(begin, end, head, entity, pieces, attributes))
    return markables, len(parts) - len(referring)


def _match(cells: Sequence[str], report: ReportBroken) -> list[tuple[dict[str, str], Span]]:
    """Each pair of brackets, with its fields. A `)` ends the markable it names, or the last."""
    matched: list[tuple[dict[str, str], Span]] = []
    unclosed: list[tuple[dict[str, str], int]] = []
    for word, cell in enumerate(cells):
        for opening, closed, name, stray in _BRACKET.findall(cell) if cell != "_" else ():
            if opening:
                pairs = (item.partition("=") for item in opening.split("|"))
                unclosed.append(({key.lower(): value for key, _, value in pairs}, word))
            if stray or (opening and not unclosed[-1][0].get("entityid")):
                report(word, f"the IDENTITY cell '{cell[:60]}' is not brackets like (EntityID=1)")
            if stray or (opening and not closed):
                continue
            places = reversed(range(len(unclosed)))
            place = next((p for p in places if name in ("", unclosed[p][0].get("markableid"))), -1)
            if place < 0:
                report(word, "unbalanced bracket: a mention closes but never opened")
            else:
                fields, begin = unclosed.pop(place)
                matched.append((fields, (begin, word)))
    for _, word in unclosed:
        report(word, "unbalanced bracket: a mention opens but never closes")
    return [each for each in matched if each[0].get("entityid")]


def _head(minimum: str, spans: list[Span], overt: Sequence[int]) -> int:
    """The word of a `Min` that is one word, counted from 1 through the document."""
    if minimum.isdecimal() and 0 < int(minimum[:9]) <= len(overt):
        word = overt[int(minimum[:9]) - 1]
        if any(begin <= word <= end for begin, end in spans):
            return word
    return NO_ROW


def write_identity(document: Document, entities: list[str], numbers: Sequence[int]) -> list[str]:
    """The column. `numbers` has each word's number in the document, for `Min`."""
    pieces = [(span, row) for row in range(len(entities)) for span in document.spans(row)]
    pieces.sort(key=lambda piece: (piece[0][0], -piece[0][1]))
    # A bare bracket closes the last markable opened, so where markables cross, each is named.
    named = _any_cross([span for span, _ in pieces])
    openings, closings = [""] * len(numbers), [""] * len(numbers)
    for (begin, end), row in pieces:
        name, head = f"markable_{row + 1}", numbers[document.markables["head"][row]]
        openings[begin] += f"(EntityID={entities[row]}|MarkableID={name}|Min={head}"
        if begin == end:
            openings[begin] += ")"
        else:
            closings[end] = f"{name * named})" + closings[end]
    return [closing + opening or "_" for closing, opening in zip(closings, openings, strict=True)]


def _any_cross(spans: list[Span]) -> bool:
    """The spans are in text order."""
    ends: list[int] = []
    for begin, end in spans:
        while ends and ends[-1] < begin:
            ends.pop()
        if ends and ends[-1] < end:
            return True
        ends.append(end)
    return False
