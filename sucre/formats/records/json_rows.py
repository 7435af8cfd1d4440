"""The objects of JSON Lines, each read apart from the others, or those of one JSON array."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sucre.corpus.errors import FileError
from sucre.formats.jsonlines.records import spread_records
from sucre.formats.lookahead import Lookahead
from sucre.formats.records.rows import LINES_TO_RECOGNISE, Row, encoding_problem, numbered_lines
from sucre.formats.source import BYTE_ORDER_MARK, Source

_SPREAD = re.compile(r'\[\s*(\{\s*("|$)|$)|\{$')
"""A first line that begins an array of objects, or an indented object."""
_OBJECT = re.compile(r'\{\s*["\'}]')


def first_object(file: Lookahead) -> dict[str, Any] | None:
    """The first sound object of a file that begins as JSON does. None for any other file."""
    filled = filter(None, map(str.strip, file.peek()))
    first = next(filled, "")
    if _SPREAD.match(first):
        text = "".join(chain([first], filled)).removeprefix("[")
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(text.lstrip())
            return value if isinstance(value, dict) else None
    elif _OBJECT.match(first):
        return next(early_objects(file), None)
    return None


def early_objects(file: Lookahead) -> Iterator[dict[str, Any]]:
    """Those of its first lines that are sound objects."""
    lines = islice(filter(None, map(str.strip, file.peek())), LINES_TO_RECOGNISE)
    rows = (_row(0, line) for line in lines if _OBJECT.match(line))
    return (row.values for row in rows if not row.problem)


def json_rows(file: Lookahead) -> Iterator[Row]:
    is_spread = _SPREAD.match(next(filter(None, map(str.strip, file.peek())), ""))
    if is_spread and first_object(file) is not None:
        yield from _spread_rows(file)
        return
    for number, line in numbered_lines(file):
        # Files that were joined end to end each bring their own byte order mark.
        if line := line.removeprefix(BYTE_ORDER_MARK).rstrip():
            problem = encoding_problem(file, line)
            yield Row(number, {}, problem) if problem else _row(number, line)


def _row(number: int, line: str) -> Row:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        return Row(number, {}, f"not JSON at character {error.colno} ({error.msg})")
    except (RecursionError, ValueError):
        return Row(number, {}, "the JSON is nested too deeply, or a number in it is too long")
    if not isinstance(value, dict):
        return Row(number, {}, 'not a JSON object, like {"id": 1, "text": "It rains."}')
    return Row(number, value)


def _spread_rows(file: Lookahead) -> Iterator[Row]:
    """No line tells where the next object begins, so a broken one ends the reading."""
    try:
        for record in spread_records(Source(Path(file.label)), 1, file.text().rstrip()):
            yield Row(record.line, record.values)
    except FileError as error:
        yield Row(error.line, {}, f"{error.cause}; nothing after it is read")
