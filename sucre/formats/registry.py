"""Every format by name, and the way in and out of files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from sucre.corpus.document import Document
from sucre.corpus.errors import FileError, SucreError, suggest
from sucre.formats.conll2012_reader import read_conll2012, recognise_conll2012
from sucre.formats.conll2012_writer import write_conll2012
from sucre.formats.conllu_reader import read_conllu, recognise_conllu
from sucre.formats.conllu_writer import write_conllu
from sucre.formats.ptb import read_ptb, recognise_ptb, write_ptb
from sucre.formats.source import Source
from sucre.formats.text import write_text

Warn = Callable[[str], None]
Reader = Callable[[Source], Iterator[Document]]
Writer = Callable[[Iterable[Document], TextIO, Warn], None]


class Format(NamedTuple):
    read: Reader | None
    write: Writer | None
    """Its last argument is told of each markable that the format cannot hold."""
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[list[str]], bool] | None = None
    """Whether a file whose first lines are these is surely in this format."""


FORMATS = {
    "conll2012": Format(
        read_conll2012, write_conll2012, (".conll", ".key", ".response"), recognise_conll2012
    ),
    "conllu": Format(read_conllu, write_conllu, (".conllu",), recognise_conllu),
    "ptb": Format(read_ptb, write_ptb, (".ptb", ".mrg", ".tree"), recognise_ptb),
    "text": Format(None, write_text),
}

_NOT_CORPUS = ("license", "licence", "readme")
_LINES_TO_RECOGNISE = 200
_LISTED_PROBLEMS = 50


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    columns: str | None = None
    skip_invalid: bool = False


def read_documents(paths: Sequence[Path], options: ReadOptions, warn: Warn) -> Iterator[Document]:
    """The documents of these files and folders, one at a time."""
    if not paths:
        raise SucreError("nothing to read; name a file or a folder")
    for path in paths:
        if path.is_dir():
            yield from _read_folder(path, options, warn)
        else:
            source = Source(path, options.columns)
            name = _format_name(source, options)
            if name is None:
                raise SucreError(f"{path}: cannot tell its format; give --format. {_readable()}")
            yield from _read_file(source, name, options, warn)


def write_documents(
    documents: Iterable[Document], format: str, out: TextIO, warn: Warn | None = None
) -> None:
    """A markable that the format cannot hold is refused, or with `warn` left out and reported."""
    writers = {name: each.write for name, each in FORMATS.items() if each.write}
    if format not in writers:
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, writers)}")

    def lose(markable: str) -> None:
        if warn is None:
            raise SucreError(f"{markable}, which {format} cannot hold; choose another format")
        warn(f"left out {markable}, which {format} cannot hold")

    writers[format](documents, out, lose)


def _readable() -> str:
    return "Formats: " + ", ".join(name for name, each in FORMATS.items() if each.read)


def _read_folder(folder: Path, options: ReadOptions, warn: Warn) -> Iterator[Document]:
    found = False
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or path.stem.lower() in _NOT_CORPUS or not path.is_file():
            continue
        source = Source(path, options.columns)
        if name := _format_name(source, options):
            found = True
            yield from _read_file(source, name, options, warn)
        else:
            warn(f"passed over {path}: cannot tell its format")
    if not found:
        raise SucreError(f"{folder}: no corpus files in this folder. {_readable()}")


def _format_name(source: Source, options: ReadOptions) -> str | None:
    if options.format:
        return options.format
    if options.columns:
        return "conll2012"
    filled = (line.strip() for _, line in source.lines() if line.strip())
    start = list(islice(filled, _LINES_TO_RECOGNISE))
    if not start:
        raise SucreError(f"{source.path}: the file is empty")
    suffix = source.path.suffix.lower()
    by_content = [
        name for name, each in FORMATS.items() if each.recognise and each.recognise(start)
    ]
    by_suffix = [name for name, each in FORMATS.items() if suffix in each.suffixes]
    return next(iter(by_content + by_suffix), None)


def _read_file(source: Source, name: str, options: ReadOptions, warn: Warn) -> Iterator[Document]:
    readers = {name: each.read for name, each in FORMATS.items() if each.read}
    if name not in readers:
        raise SucreError(f"cannot read the format '{name}'; {suggest(name, readers)}")
    if options.columns and name != "conll2012":
        raise SucreError(f"--columns describes a conll2012 file; leave it out for {name}")
    found = False
    for document in readers[name](source):
        found = True
        # After a broken mention, reading goes on only to list the others.
        if options.skip_invalid or not source.broken:
            yield document
    if not found:
        raise SucreError(f"{source.path}: the file holds no words")
    broken = sorted(source.broken, key=lambda error: error.line)
    if broken and not options.skip_invalid:
        raise _refusal(broken)
    for error in broken:
        warn(f"left out {error}")


def _refusal(broken: list[FileError]) -> FileError:
    first, *others = broken
    lines = [first.cause, *map(str, others[:_LISTED_PROBLEMS])]
    if len(others) > _LISTED_PROBLEMS:
        lines.append(f"... and {len(others) - _LISTED_PROBLEMS:,} more")
    lines.append("Mend the file, or give --skip-invalid to load it without the broken mentions.")
    return FileError(first.path, first.line, "\n".join(lines))
