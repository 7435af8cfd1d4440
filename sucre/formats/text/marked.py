"""Marked text: a document a line, with its mentions in brackets, as in `[Ann|1] lost [her|1] cup`.

A `MarkedText` has character offsets and no words, so reading one needs no parser.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.errors import SucreError
from sucre.formats.source import MARK_DEPTH, Source

_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t"} | {each: each for each in "[]|\\#"}
_ESCAPES = str.maketrans({plain: f"\\{code}" for code, plain in _UNESCAPED.items() if code != "#"})
_ENTITY = re.compile(r"[^\s\[\]]+")
_TOKEN = re.compile(
    r"(?P<escape>\\.?)|(?P<open>\[)|\|(?P<entity>(?:[^\s\[\]|\\]|\\[|\\])++)\]"
    r"|(?P<stray>[\]|])|[^\\\[\]|]+"
)


class MarkedMention(NamedTuple):
    """The characters `text[start:end]`. Mentions with the same `entity` corefer."""

    start: int
    end: int
    entity: str


class MarkedText(NamedTuple):
    """A document of running text, with its gold mentions as character offsets."""

    name: str
    text: str
    mentions: Sequence[tuple[int, int, str]]
    """The readers give a list of `MarkedMention`."""
    genre: str | None = None


def read_marked(
    files: Sequence[Path], encoding: str | None = None, by_path: bool = False
) -> Iterator[MarkedText]:
    """A document for each line, named by its file and line number. Its mentions are in text order.

    Files that share a name are told apart by their paths, and with `by_path` all are.
    """
    by_path = by_path or share_names(files)
    for path in files:
        source, found = Source(path, encoding=encoding), False
        for number, line in source.lines():
            if line.strip() and not line.lstrip().startswith("#"):
                found = True
                name = f"{path.as_posix() if by_path else path.stem}-{number}"
                yield _read_line(source, number, line, name)
        if not found:
            raise SucreError(f"{path}: the file holds no words")


def share_names(files: Sequence[Path]) -> bool:
    return len({path.stem for path in files}) < len(files)


def _read_line(source: Source, number: int, line: str, name: str) -> MarkedText:
    if "\t" in line[len(line.rstrip()) :]:  # a spreadsheet's empty cells
        line = line.rstrip()
    tab = line.find("\t")
    kind, marks = _parse(source, number, line[: max(tab, 0)], 0)
    if marks:
        raise source.error(
            number, "a mark before the tab, where the kind goes; write a tab in the text as \\t"
        )
    return MarkedText(name, *_parse(source, number, line, tab + 1), kind.strip() or None)


def _parse(source: Source, number: int, line: str, first: int) -> tuple[str, list[MarkedMention]]:
    """The text of `line[first:]` without marks and escapes, and its mentions as they open."""

    def error(index: int, cause: str) -> SucreError:
        return source.error(number, f"column {index + 1}: {cause}")

    pieces: list[str] = []
    mentions: list[MarkedMention] = []
    unclosed: list[tuple[int, int]] = []  # the index of each in `mentions`, and of its [ in `line`
    length = words_end = 0
    for token in _TOKEN.finditer(line, first):
        piece, index = token[0], token.start()
        if token["open"]:
            if len(unclosed) == MARK_DEPTH:
                raise error(index, f"the limit for marks within marks is {MARK_DEPTH}")
            unclosed.append((len(mentions), index))
            mentions.append(MarkedMention(length, length, ""))
        elif token["entity"]:
            if not unclosed:
                raise error(index, f"'{piece[:40]}' closes a mark that no [ has opened")
            row, opening = unclosed.pop()
            if words_end <= mentions[row].start:
                raise error(opening, "this mark has no words")
            entity = re.sub(r"\\(.)", r"\1", token["entity"])
            mentions[row] = MarkedMention(mentions[row].start, length, entity)
        elif token["stray"] and unclosed:
            raise error(
                index,
                "a mark must end with |, an id without spaces, and ], as in [she|1]; "
                "write these characters in the text as \\[ \\| \\]",
            )
        elif piece == "]":
            raise error(index, "this ] closes no mark; write a bracket in the text as \\]")
        else:
            if token["escape"]:
                if piece[1:] not in _UNESCAPED:
                    raise error(index, f"'{piece}' is not an escape; write a backslash as \\\\")
                piece = _UNESCAPED[piece[1:]]
            pieces.append(piece)
            length += len(piece)
            if not piece.isspace():
                words_end = length
    if unclosed:
        raise error(
            unclosed[-1][1],
            "this [ is never closed; end the mark as in [she|1], or write a bracket as \\[",
        )
    return "".join(pieces), mentions


def marked_line(record: MarkedText) -> str:
    """The line that `read_marked` reads as this record, but for its name. It has no line ending."""

    def refusal(cause: str) -> SucreError:
        return SucreError(f"document '{record.name}' has {cause}, which marked text cannot hold")

    text = record.text
    if not text.strip():
        raise refusal("no words")
    marks: list[tuple[int, str]] = []
    unclosed: list[tuple[int, str]] = []  # the end of each, and its closing mark
    for start, end, entity in sorted(record.mentions, key=lambda each: (each[0], -each[1])):
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise refusal(f"a mention without words at {start}:{end}")
        if not _ENTITY.fullmatch(str(entity)):
            raise refusal(f"the entity id {entity!r}")
        while unclosed and unclosed[-1][0] <= start:
            marks.append(unclosed.pop())
        if unclosed and unclosed[-1][0] < end:
            raise refusal(f"mentions that cross at {start}:{unclosed[-1][0]}")
        if len(unclosed) == MARK_DEPTH:
            raise refusal(f"mentions nested more than {MARK_DEPTH} deep")
        marks.append((start, "["))
        unclosed.append((end, f"|{str(entity).translate(_ESCAPES)}]"))

    line, done = f"{record.genre.translate(_ESCAPES)}\t" if record.genre else "", 0
    for position, mark in (*marks, *reversed(unclosed), (len(text), "")):
        line += text[done:position].translate(_ESCAPES) + mark
        done = position
    return re.sub(r"^(\s*)#", r"\1\\#", line)
