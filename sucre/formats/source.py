"""One input file: its lines, and what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sucre.corpus.errors import FileError, SucreError
from sucre.formats.limits import LINE_CHARACTERS

_BLOCK_CHARACTERS = 1 << 15


@dataclass
class Source:
    path: Path
    columns: str | None = None
    """The user's names for the columns of a CoNLL-like file."""
    broken: list[FileError] = field(default_factory=list)
    """The mentions that could not be read. The rest of the file is usable without them."""

    def error(self, line: int, cause: str) -> FileError:
        return FileError(self.path, line, cause)

    def leave_out(self, line: int, cause: str) -> None:
        self.broken.append(self.error(line, cause))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and its text, without the line ending."""
        count, unfinished = 0, ""
        for block in self._blocks():
            text = unfinished + block
            if "\0" in block:
                line = count + text.count("\n", 0, text.index("\0")) + 1
                raise self.error(line, "a NUL character; save the file as UTF-8 text")
            lines = text.split("\n")
            # A block is shorter than the limit, so only a line begun earlier can pass it.
            if len(lines[0]) > LINE_CHARACTERS:
                raise self.error(
                    count + 1, f"the limit for a line is {LINE_CHARACTERS:,} characters"
                )
            unfinished = lines.pop()
            yield from enumerate(lines, count + 1)
            count += len(lines)
        if unfinished:
            yield count + 1, unfinished

    def _blocks(self) -> Iterator[str]:
        try:
            with self.path.open(encoding="utf-8-sig") as file:
                while block := file.read(_BLOCK_CHARACTERS):
                    yield block
        except UnicodeDecodeError:
            raise SucreError(f"{self.path}: not UTF-8 text; save the file as UTF-8") from None
        except OSError as error:
            raise SucreError(f"{self.path}: {error.strerror}") from None
