"""One input file: its numbered lines, the problems found in it, and the limits on its size."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import StringIO
from itertools import chain
from pathlib import Path

from sucre.corpus.errors import FileError, SucreError
from sucre.formats.standoff.selection import Selection

# The largest input that the readers accept.
LINE_CHARACTERS = 1_000_000
SENTENCE_WORDS = 10_000
SENTENCE_ROWS = 2 * SENTENCE_WORDS
"""The lines of one sentence, with room for its multiword tokens."""
MARKABLE_WORDS = 2_000
SPAN_CHARACTERS = 100_000
"""A span of brat's, whose text must be compared with its quote before its words are known."""
TREE_DEPTH = 1_000
MARK_DEPTH = 100
"""Marks within marks, in marked text."""
DOCUMENT_CHARACTERS = 50_000_000
"""A line of JSON Lines, which is a whole document."""
TABLE_COLUMNS = 500
XML_BYTES = 200_000_000

NOT_CORPUS = ("license", "licence", "readme")
"""In a folder, files with these stems are passed over."""

BYTE_ORDER_MARK = "\ufeff"

_BLOCK_CHARACTERS = 1 << 15
NAME_THE_ENCODING = "give its encoding with --encoding, such as cp1252 or utf-16"


@dataclass
class Source:
    path: Path
    columns: str | None = None
    """The user's names for the columns of a CoNLL-like file."""
    broken: list[FileError] = field(default_factory=list)
    """The mentions that could not be read. The rest of the file is usable without them."""
    warn: Callable[[str], None] = lambda message: None
    setting: str = "gold"
    """Which columns of a SemEval file to read."""
    response: bool = False
    """Whether to take a system's entities, from a file that also has the gold ones."""
    encoding: str | None = None
    """By default UTF-8."""
    text: str | None = None
    """What it holds, if that was read already, as from a pipe."""
    name: str | None = None
    """For a stand-off document, if its file's stem will not do."""
    folder: Path | None = None
    """Any other file that this one names must be in here."""
    selection: Selection = field(default_factory=Selection)
    invented_names: set[str] = field(default_factory=set)
    """The names that `document_name` has given."""
    _warnings: set[str] = field(default_factory=set)

    def document_name(self, number: int) -> str:
        """A name for the file's nth document, where the file gives none."""
        self.invented_names.add(name := self.path.stem + (f"-{number}" if number > 1 else ""))
        return name

    def warn_once(self, cause: str) -> None:
        """Warn of something that may hold for every document of the file."""
        if cause not in self._warnings:
            self._warnings.add(cause)
            self.warn(f"{self.path}: {cause}")

    def error(self, line: int, cause: str) -> FileError:
        return FileError(self.path, line, cause)

    def leave_out(self, line: int, cause: str) -> None:
        """Record a broken mention. It stops the load at the end, unless --skip-invalid is given."""
        self.broken.append(self.error(line, cause))

    def lines(self, limit: int = LINE_CHARACTERS) -> Iterator[tuple[int, str]]:
        """Each line's number and its text, without the line ending."""
        return enumerate(chain.from_iterable(self._lines_by_block(limit)), 1)

    def _lines_by_block(self, limit: int) -> Iterator[list[str]]:
        count, length = 0, 0
        unfinished: list[str] = []
        for block in self._blocks():
            refuse_nul(self.path, block, count + 1)
            lines = block.split("\n")
            rest = lines.pop()
            # A block is shorter than the limit, so only a line begun earlier can pass it.
            if length + len(lines[0] if lines else rest) > limit:
                raise self.error(count + 1, f"the limit for a line is {limit:,} characters")
            if lines:
                lines[0] = "".join(unfinished) + lines[0]
                unfinished, length = [], 0
            unfinished.append(rest)
            length += len(rest)
            yield lines
            count += len(lines)
        if length:
            yield ["".join(unfinished)]

    def _blocks(self) -> Iterator[str]:
        encoding = self.encoding or "utf-8"
        with (
            read_errors(self.path, self.encoding),
            self.path.open(encoding=encoding)
            if self.text is None
            else StringIO(self.text, None) as file,
        ):
            yield file.read(_BLOCK_CHARACTERS).removeprefix(BYTE_ORDER_MARK)
            while block := file.read(_BLOCK_CHARACTERS):
                yield block


@contextmanager
def read_errors(name: object, encoding: str | None) -> Iterator[None]:
    """Turn a failure to open or decode the named file into a message."""
    try:
        yield
    except UnicodeError:
        raise SucreError(f"{name}: not {encoding or 'UTF-8'} text; {NAME_THE_ENCODING}") from None
    except LookupError:
        cause = f"--encoding '{encoding}' is not a text encoding"
        raise SucreError(f"{cause}; name one such as utf-8, cp1252 or utf-16") from None
    except OSError as error:
        raise SucreError(f"{name}: {error.strerror}") from None


def refuse_nul(name: object, text: str, first_line: int = 1) -> None:
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise FileError(name, line, "a NUL character; remove it, or give --encoding for UTF-16")


def visible_files(folder: Path) -> list[Path]:
    """The files of a folder and its subfolders, sorted, without hidden ones."""
    paths = sorted(folder.rglob("*"))
    visible = (p for p in paths if not any(part[0] == "." for part in p.relative_to(folder).parts))
    return [path for path in visible if path.is_file()]
