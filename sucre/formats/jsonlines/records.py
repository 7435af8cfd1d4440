"""The JSON objects of a file: one on each line, or spread over lines, as in an array."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from sucre.corpus.errors import FileError
from sucre.formats.jsonlines.layout import dumps
from sucre.formats.source import DOCUMENT_CHARACTERS, Source

_FIX = "write each document as {...} on a line of its own"
_SPREAD = re.compile(r"\[\s*(\{|$)|\{.*[,\[{]$|\{$")
"""A first line that begins an array of objects, or leaves an object open."""
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")


class Record(NamedTuple):
    """One document's object."""

    source: Source
    line: int
    values: dict[str, Any]
    texts: dict[str, str]
    """The JSON text of each value."""

    def error(self, cause: str) -> FileError:
        return self.source.error(self.line, cause)


def read_records(source: Source) -> Iterator[Record]:
    lines = source.lines(DOCUMENT_CHARACTERS)
    filled = ((line, text) for line, text in lines if text.strip())
    for first_line, first in filled:
        if _SPREAD.match(first.strip()):
            text = "\n".join([first, *(text for _, text in lines)])
            yield from spread_records(source, first_line, text.rstrip())
            return
        for line, text in chain([(first_line, first)], filled):
            with _json_errors(source, line, line):
                record = _record(source, line, json.loads(text))
            yield record


def spread_records(source: Source, first_line: int, text: str) -> Iterator[Record]:
    """The objects of an array, or those that follow each other. `text` starts at `first_line`."""
    is_array, decoder = text.lstrip().startswith("["), json.JSONDecoder()
    if is_array and not text.endswith("]"):
        raise source.error(first_line, "this array never closes; is the file cut short?")
    line, counted, end = first_line, 0, text.index("[") + 1 if is_array else 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text) - is_array:
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        with _json_errors(source, line, first_line):
            value, end = decoder.raw_decode(text, gap.end())
            record = _record(source, line, value)
        yield record


def _record(source: Source, line: int, value: Any) -> Record:
    if not isinstance(value, dict):
        raise source.error(line, f"not a JSON object; {_FIX}")
    texts = {key: dumps(each) for key, each in value.items()}
    "".join([*texts, *texts.values()]).encode()
    return Record(source, line, value, texts)


@contextmanager
def _json_errors(source: Source, line: int, first_line: int) -> Iterator[None]:
    """The object begins at `line`, in a text that begins at `first_line`."""
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"not JSON at character {error.colno} ({error.msg}); {_FIX}"
        raise source.error(first_line + error.lineno - 1, cause) from None
    except UnicodeEncodeError:
        raise source.error(line, "a \\u escape is half of a surrogate pair; remove it") from None
    except (RecursionError, ValueError):
        cause = "the JSON is nested too deeply, or a number in it is too long"
        raise source.error(line, cause) from None
