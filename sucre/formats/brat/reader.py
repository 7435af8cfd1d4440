"""Read brat's stand-off files: a .txt file with the spans and relations of its .ann file."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.brat.ann_file import AnnFile, TextBound
from sucre.formats.source import (
    BYTE_ORDER_MARK,
    DOCUMENT_CHARACTERS,
    Source,
    read_errors,
    refuse_nul,
)
from sucre.formats.standoff.annotations import Annotations, Likelihood, Range, TextSpan
from sucre.formats.standoff.characters import Ruler, code_points, trimmed, utf16_widths
from sucre.formats.standoff.document import build_document
from sucre.formats.standoff.files import BRAT, beside
from sucre.formats.standoff.vocabulary import is_structure

PLAIN_TYPE = "Mention"
"""What is written for a markable that has no type of its own."""

_OTHER_COUNTING = (
    "Files whose offsets count line endings, a byte order mark or emoji otherwise than brat does, "
    "and are read so that their quotes fit"
)

_Locate = Callable[[int, int], Range | None]


def read_brat(source: Source) -> Iterator[Document]:
    text_path, ann_path = _pair(source.path)
    text, has_mark = _read_text(text_path, source.encoding)
    ann = AnnFile(replace(source, path=ann_path or text_path))
    if ann_path:
        ann.read()
    else:
        source.selection.remark("Texts with no .ann file, and so no markables", text_path)
    spans = dict(_spans(ann, text, has_mark, text_path))
    yield from build_document(ann.source, Annotations(text, spans, list(ann.relations())), BRAT)


def _pair(path: Path) -> tuple[Path, Path | None]:
    """The text's file, and that of its annotations if there is one."""
    if path.suffix.lower() == ".txt":
        return path, beside(path, ".ann")
    if path.suffix.lower() != ".ann":
        raise SucreError(f"{path}: brat's files end in .txt and .ann; name one, or their folder")
    if not (text_path := beside(path, ".txt")):
        cause = f"its text, {path.stem}.txt, is not beside it" if path.exists() else "no such file"
        raise SucreError(f"{path}: {cause}")
    return text_path, path


def _read_text(path: Path, encoding: str | None) -> tuple[str, bool]:
    """With its own line endings, and whether it began with a byte order mark."""
    with read_errors(path, encoding), path.open(encoding=encoding or "utf-8", newline="") as file:
        text = file.read(DOCUMENT_CHARACTERS + 1)
    if len(text) > DOCUMENT_CHARACTERS:
        raise SucreError(f"{path}: the limit for a text is {DOCUMENT_CHARACTERS:,} characters")
    refuse_nul(path, text)
    if not trimmed(text, 0, len(text)):
        raise SucreError(f"{path}: the file holds no words")
    return text.removeprefix(BYTE_ORDER_MARK), text.startswith(BYTE_ORDER_MARK)


def _countings(text: str, has_mark: bool) -> Iterator[_Locate]:
    """The ways in which offsets may count the text, brat's own first.

    It counts every code point. But a file's line endings and byte order mark often change after it
    was annotated, and some other programs count UTF-16 units.
    """
    points = code_points(text)
    is_return, is_feed = points == ord("\r"), points == ord("\n")
    begins_pair = is_return & np.append(is_feed[1:], False)
    is_lone = (is_return | is_feed) & ~begins_pair & ~np.roll(begins_pair, 1)
    # Line endings as they are, all as one character, or all as two.
    endings = [0, *filter(np.any, (-begins_pair.astype(np.int8), is_lone))]
    units = [np.ones(len(text), np.int8), utf16_widths(text)]
    for widths in units[: 1 + (units[1] > 1).any()]:
        for change in endings:
            for start in (int(has_mark), int(not has_mark)):
                yield Ruler(widths + change, start).range


def _ranges(span: TextBound, locate: _Locate) -> tuple[Range, ...]:
    """None at all if one is outside the text."""
    ranges = tuple(filter(None, (locate(*each) for each in span.offsets)))
    return ranges if len(ranges) == len(span.offsets) else ()


def _fits(span: TextBound, text: str, locate: _Locate) -> bool:
    """Whether the offsets lead to the quote. As in brat, there need not be one."""
    if not (ranges := _ranges(span, locate)) or not span.quote:
        return bool(ranges)
    marked = "".join("".join(text[start:stop].split()) for start, stop in ranges)
    return marked in ("".join(each.split()) for each in (span.quote, span.quote.split("\t")[0]))


def _best_counting(ann: AnnFile, text: str, has_mark: bool) -> tuple[_Locate, set[int]]:
    """The one that leads to the most quotes, and the lines of the others."""
    spans = ann.text_bounds
    tried = (
        (locate, {line for line, each in spans.items() if not _fits(each, text, locate)})
        for locate in _countings(text, has_mark)
    )
    best = own = next(tried)
    while best[1] and (other := next(tried, None)):
        # A few lucky quotes must not explain away wrong offsets.
        if len(other[1]) < min(len(best[1]), len(spans) / 2):
            best = other
    if best is not own:
        ann.source.selection.remark(_OTHER_COUNTING, ann.source.path)
    return best


def _spans(
    ann: AnnFile, text: str, has_mark: bool, text_path: Path
) -> Iterator[tuple[Hashable, TextSpan]]:
    """A span whose offsets do not lead to its quote is a broken mention."""
    (locate, misfits), triggers = _best_counting(ann, text, has_mark), ann.triggers()
    for line, each in ann.text_bounds.items():
        if not (ranges := _ranges(each, locate)):
            cause = f"are no range within the {len(text):,} characters of {text_path.name}"
            ann.source.leave_out(line, f"the offsets of {each.id[:40]} {cause}")
        elif line in misfits:
            marked = " ".join(text[start:stop][:60] for start, stop in ranges[:3])
            cause = f"at its offsets {text_path.name} has {marked!r}"
            ann.source.leave_out(line, f"{each.id[:40]} quotes {each.quote[:60]!r}, but {cause}")
        elif not ann.is_repeat(line):
            is_entity = line not in triggers and not is_structure(each.type)
            likelihood = Likelihood.ALWAYS if is_entity else Likelihood.UNLIKELY
            attributes = None if each.type == PLAIN_TYPE else f"etype={each.type}"
            yield line, TextSpan(each.type, ranges, likelihood, line, None, attributes)
