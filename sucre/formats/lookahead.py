"""A file or a pipe whose first lines can be looked at before it is read."""

import re
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from io import TextIOWrapper
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from sucre.formats.source import BYTE_ORDER_MARK, DOCUMENT_CHARACTERS, read_errors, refuse_nul

STANDARD_INPUT = Path("-")

has_bad_bytes = re.compile("[\udc80-\udcff]").search
"""Whether a line held bytes that its encoding lacks."""


@dataclass
class Lookahead:
    """Its lines keep their endings. A bad byte stays in its line, so that it spoils no other.

    A line that passes DOCUMENT_CHARACTERS comes in pieces.
    """

    path: Path
    encoding: str | None = None
    _seen: list[str] = field(default_factory=list)
    _data: BinaryIO | None = None

    @property
    def label(self) -> str:
        """Its name in messages."""
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    @property
    def stem(self) -> str:
        return "stdin" if self.path == STANDARD_INPUT else self.path.stem

    @cached_property
    def is_pipe(self) -> bool:
        """Whether it can be read only once."""
        return self.path == STANDARD_INPUT or not self.path.is_file()

    def peek(self) -> Iterator[str]:
        """Its lines from the first. No more are awaited than are asked for."""
        if not self.is_pipe:
            yield from self._read()
            return
        for index in count():
            if index == len(self._seen):
                if not (line := next(self._pipe, "")):
                    return
                self._seen.append(line)
            yield self._seen[index]

    def lines(self) -> Iterator[str]:
        """Its lines from the first, for the last time."""
        return chain(self._seen, self._pipe) if self.is_pipe else self._read()

    def is_ready(self) -> bool:
        """Whether there is surely more to read, or the end, without waiting for a pipe's writer."""
        try:
            return not self.is_pipe or bool(
                self._data and select.select([self._data], [], [], 0)[0]
            )
        except (OSError, ValueError):  # Windows cannot tell, nor can a closed pipe
            return False

    def text(self) -> str:
        """All of it, exactly as it is. A bad byte is refused."""
        text = "".join(self.lines())
        with read_errors(self.label, self.encoding):
            if has_bad_bytes(text):
                raise UnicodeError
        refuse_nul(self.label, text)
        return text

    @cached_property
    def _pipe(self) -> Iterator[str]:
        return self._read()

    def _read(self) -> Iterator[str]:
        with read_errors(self.label, self.encoding), ExitStack() as cleanup:
            is_file = self.path != STANDARD_INPUT
            data = cleanup.enter_context(self.path.open("rb")) if is_file else sys.stdin.buffer
            self._data = data
            file = TextIOWrapper(data, self.encoding or "utf-8", "surrogateescape", newline="")
            cleanup.callback(file.detach)  # or it would close standard input
            line = file.readline(DOCUMENT_CHARACTERS).removeprefix(BYTE_ORDER_MARK)
            while line:
                yield line
                line = file.readline(DOCUMENT_CHARACTERS)
