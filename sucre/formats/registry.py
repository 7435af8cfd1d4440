"""The formats by name: detecting a file's format, and reading or writing documents in one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TextIO

from sucre.corpus.document import Document
from sucre.corpus.errors import FileError, SucreError, counted, suggest
from sucre.corpus.renumbering import without_restored_zeros
from sucre.corpus.zeros import restored_zeros
from sucre.formats.brat.reader import read_brat
from sucre.formats.brat.writer import BratWriter
from sucre.formats.characters.writer import write_characters, write_quotations
from sucre.formats.conll2012.reader import read_conll2012, recognise_conll2012
from sucre.formats.conll2012.semeval import SETTINGS, read_semeval, recognise_semeval, write_semeval
from sucre.formats.conll2012.writer import scorer_warnings, write_conll2012
from sucre.formats.conllu.lines import WIDTH
from sucre.formats.conllu.reader import read_conllu, recognise_conllu
from sucre.formats.conllu.writer import write_conllu
from sucre.formats.jsonlines.reader import read_jsonlines, recognise_jsonlines
from sucre.formats.jsonlines.writer import write_jsonlines
from sucre.formats.mmax2.reader import read_mmax2
from sucre.formats.ptb import read_ptb, recognise_ptb, write_ptb
from sucre.formats.round_trip import ReportLoss
from sucre.formats.source import DOCUMENT_CHARACTERS, NOT_CORPUS, Source, visible_files
from sucre.formats.standoff.files import (
    STANDOFF_FORMATS,
    StandoffFile,
    find_standoff,
    opening_format,
    standoff_format,
)
from sucre.formats.standoff.output import FolderWriter
from sucre.formats.standoff.selection import Selection
from sucre.formats.tables.files import LEVELS, NAMING, table_sets
from sucre.formats.tables.reader import read_tables
from sucre.formats.text.gap import recognise_gap
from sucre.formats.text.registry import TEXT_FORMATS
from sucre.formats.text.resolved import write_resolved
from sucre.formats.text.writer import write_text
from sucre.formats.webanno.reader import read_webanno
from sucre.formats.xmi.reader import read_xmi
from sucre.formats.xmi.writer import XmiWriter

Warn = Callable[[str], None]
Reader = Callable[[Source], Iterator[Document]]
Writer = Callable[[Iterable[Document], TextIO, ReportLoss], None]


class Format(NamedTuple):
    read: Reader | None
    write: Writer | None
    suffixes: tuple[str, ...] = ()
    recognise: Callable[[list[str]], bool] | None = None
    """Whether a file whose first lines are these is surely in this format."""
    export_warnings: Callable[[Document], Iterable[str]] = lambda document: ()
    """What the format can hold of a document, but other tools would misread."""
    needs_text: bool = False
    """Whether its writer reads the running text that a document came from."""
    counts_words: bool = False
    """Whether it would write a restored zero as one more word, and so must leave it out."""
    folder_writer: Callable[[], FolderWriter] | None = None
    """In place of `write`, for a format that has files for each document."""


TABLES = "tables"
"""This format is several files, so it is not in FORMATS, whose entries read or write one."""

# Formats are detected in this order.
FORMATS = {
    "jsonlines": Format(
        read_jsonlines,
        write_jsonlines,
        (".jsonlines", ".jsonl", ".ndjson"),
        recognise_jsonlines,
        needs_text=True,
    ),
    "semeval": Format(
        read_semeval,
        write_semeval,
        (".semeval",),
        recognise_semeval,
        scorer_warnings,
        counts_words=True,
    ),
    "conll2012": Format(
        read_conll2012,
        write_conll2012,
        (".conll", ".key", ".response"),
        recognise_conll2012,
        scorer_warnings,
        counts_words=True,
    ),
    "conllu": Format(read_conllu, write_conllu, (".conllu", ".conllup"), recognise_conllu),
    "ptb": Format(read_ptb, write_ptb, (".ptb", ".mrg", ".tree"), recognise_ptb, counts_words=True),
    "brat": Format(read_brat, None, (".ann",), needs_text=True, folder_writer=BratWriter),
    "xmi": Format(read_xmi, None, (".xmi",), needs_text=True, folder_writer=XmiWriter),
    "webanno": Format(read_webanno, None),
    "mmax2": Format(read_mmax2, None, (".mmax",)),
    "resolved": Format(None, write_resolved, needs_text=True),
    "text": Format(None, write_text),
    "characters": Format(None, write_characters),
    "quotations": Format(None, write_quotations, needs_text=True),
}

_GAP_ALONE = "only `sucre load` reads GAP's files, and only as a corpus of their own"
_LINES_TO_RECOGNISE = 200
_CHARACTERS_TO_RECOGNISE = 10_000
_LISTED_PROBLEMS = 1_000


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    columns: str | None = None
    skip_invalid: bool = False
    setting: str = "gold"
    """Which columns of a SemEval file to read: gold, or regular for the predicted ones."""
    response: bool = False
    """Whether to take a system's entities, from a file that also has the gold ones."""
    encoding: str | None = None
    relations: tuple[str, ...] = ()
    """The types of a stand-off file's relations that mean identity. By default, the usual ones."""
    spans: tuple[str, ...] = ()
    """The types of its spans that are markables."""

    def selection(self) -> Selection:
        return Selection(self.relations, self.spans)

    def source(self, path: Path, warn: Warn) -> Source:
        return Source(
            path,
            self.columns,
            warn=warn,
            setting=self.setting,
            response=self.response,
            encoding=self.encoding,
        )


def read_documents(
    paths: Sequence[Path], options: ReadOptions, warn: Warn, selection: Selection | None = None
) -> Iterator[Document]:
    """The documents of these files and folders, one at a time.

    The `features` of each have its `path`, and `unnamed` if its name was made from that.
    A caller that gives a `selection`, to share it between several readings, must report it.
    """
    if not paths:
        raise SucreError("nothing to read; name a file or a folder")
    if options.setting not in SETTINGS:
        raise SucreError(f"no setting '{options.setting}'; {suggest(options.setting, SETTINGS)}")
    folders = {path: _corpus_files(path) for path in paths if path.is_dir()}
    named = [path for path in paths if path not in folders]
    standoff = _Standoff(named, folders, options, selection or options.selection(), warn)
    tables = _tables_among([path for path in named if path not in standoff], options)
    for path in paths:
        if path in folders:
            yield from _read_folder(path, folders[path], standoff, options, warn)
        elif path in standoff:
            yield from standoff.read(path)
        elif path in tables:
            yield from _read_tables(path, tables[path], options, warn)
        elif options.format == TABLES:
            raise SucreError(
                f"{path}: {'not a table' if path.exists() else 'no such file'}; {NAMING}"
            )
        else:
            source = options.source(path, warn)
            name = format_name(source, options)
            if name is None and recognise_gap(source):
                raise SucreError(f"{path}: {_GAP_ALONE}")
            if name is None:
                formats = _format_list([path])
                raise SucreError(f"{path}: cannot tell its format; give --format. {formats}")
            yield from read_file(source, name, options)
    if selection is None:
        standoff.selection.report(warn)


class _Standoff:
    """The stand-off files of one reading. Their names and their notes depend on each other."""

    def __init__(
        self,
        named: list[Path],
        folders: dict[Path, list[Path]],
        options: ReadOptions,
        selection: Selection,
        warn: Warn,
    ) -> None:
        files: dict[Path, Path | None] = dict.fromkeys(named)
        files |= {path: folder for folder, paths in folders.items() for path in paths}
        self.files: dict[Path, StandoffFile | None] = find_standoff(files, options.format)
        self.selection, self._options, self._warn = selection, options, warn
        self._names = {file.name for file in self.files.values() if file}

    def __contains__(self, path: Path) -> bool:
        return path in self.files

    def read(self, path: Path) -> Iterator[Document]:
        """A document takes the `title` that its file gives, unless another has that name."""
        if file := self.files[path]:
            source = self._options.source(path, self._warn)
            source = replace(source, name=file.name, folder=file.folder, selection=self.selection)
            for document in read_file(source, file.format, self._options):
                if (title := document.features.pop("title", None)) and title not in self._names:
                    document.name = title
                self._names.add(document.name)
                yield document


def text_format(paths: Sequence[Path], options: ReadOptions) -> str | None:
    """The format of running text that the options give, or gap if the files are all GAP's."""
    if options.format or options.columns:
        return options.format if options.format in TEXT_FORMATS else None

    def has_format(path: Path) -> bool:
        try:
            return bool(format_name(options.source(path, lambda _: None), options))
        except SucreError:
            return False

    def is_gap(path: Path) -> bool:
        if not path.is_dir():
            return path.is_file() and recognise_gap(options.source(path, lambda _: None))
        files = set(_corpus_files(path))
        tables = {each for each in files if each.suffix.lower() == ".tsv"}
        return (
            bool(tables) and all(map(is_gap, tables)) and not any(map(has_format, files - tables))
        )

    return "gap" if paths and all(map(is_gap, paths)) else None


def check_writer(format: str) -> Writer:
    """The writer of a format that is one file."""
    writers = {name: each.write for name, each in FORMATS.items() if each.write}
    if format == TABLES:
        raise SucreError("tables are three files; write them with sucre export --out FOLDER")
    if format in FORMATS and FORMATS[format].folder_writer:
        raise SucreError(f"{format} is several files; write them with sucre export --out FOLDER/")
    if format in STANDOFF_FORMATS:
        raise SucreError(f"{format} is only read; for an annotation tool, write xmi or brat")
    if format not in writers:
        choices = suggest(format, sorted(writable_names()))
        raise SucreError(f"cannot write the format '{format}'; {choices}")
    return writers[format]


def write_documents(
    documents: Iterable[Document], format: str, out: TextIO, warn: Warn | None = None
) -> None:
    """A markable that the format cannot hold is refused, or with `warn` left out and reported."""
    write = check_writer(format)

    def report_loss(markable: str) -> None:
        if warn is None:
            raise SucreError(f"{markable}, which {format} cannot hold; choose another format")
        warn(f"left out {markable}, which {format} cannot hold")

    zeros = 0

    def with_warnings(document: Document) -> Document:
        nonlocal zeros
        if FORMATS[format].counts_words:
            zeros += int(restored_zeros(document.words).sum())
            document = without_restored_zeros(document)
        if warn:
            for warning in FORMATS[format].export_warnings(document):
                warn(warning)
        return document

    write(map(with_warnings, documents), out, report_loss)
    if zeros and warn:
        warn(f"left out {counted(zeros, 'restored zero')}, which {format} cannot hold; conllu can")


def formats_by_suffix(path: Path) -> list[str]:
    return [name for name, each in FORMATS.items() if path.suffix.lower() in each.suffixes]


def writable_names() -> list[str]:
    return [*(name for name, each in FORMATS.items() if each.write or each.folder_writer), TABLES]


def _readable_names() -> list[str]:
    return sorted([TABLES, *(name for name, each in FORMATS.items() if each.read)])


def _format_list(files: list[Path]) -> str:
    has_texts = any(each.suffix.lower() == ".txt" for each in files)
    hint = "Running text is loaded with --format text --language CODE. " if has_texts else ""
    return (
        f"{hint}Formats: {', '.join(_readable_names())}; and {', '.join(TEXT_FORMATS)}, which load "
        "reads through spaCy"
    )


def _corpus_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if path.stem.lower() not in NOT_CORPUS]


def _read_folder(
    folder: Path, files: list[Path], standoff: _Standoff, options: ReadOptions, warn: Warn
) -> Iterator[Document]:
    tables = _tables_among([path for path in files if path not in standoff], options)
    found = bool(tables) or any(map(standoff.files.get, files))
    if options.format in STANDOFF_FORMATS and not found:
        raise SucreError(f"{folder}: no {options.format} files in this folder")
    for path in files:
        source = options.source(path, warn)
        if path in standoff:
            yield from standoff.read(path)
        elif options.format in STANDOFF_FORMATS:
            standoff.selection.remark(
                f"Files passed over, since they are not {options.format}", path
            )
        elif path in tables:
            yield from _read_tables(path, tables[path], options, warn)
        elif options.format == TABLES:
            warn(f"passed over {path}: {NAMING}")
        elif name := format_name(source, options):
            found = True
            yield from read_file(source, name, options)
        else:
            cause = _GAP_ALONE if recognise_gap(source) else "cannot tell its format"
            warn(f"passed over {path}: {cause}")
    if not found:
        raise SucreError(f"{folder}: no corpus files in this folder. {_format_list(files)}")


def _tables_among(files: list[Path], options: ReadOptions) -> dict[Path, dict[str, Path]]:
    """Each file that is a bare table, with the set that it belongs to."""
    if options.format not in (None, TABLES) or (options.columns and not options.format):
        return {}
    return {path: tables for tables in table_sets(files) for path in tables.values()}


def _read_tables(
    path: Path, tables: dict[str, Path], options: ReadOptions, warn: Warn
) -> Iterator[Document]:
    """Read the whole set of tables if `path` is its word table, so that it is read once."""
    if path == tables["word"]:
        if "markable" not in tables:
            warn(f"{path} has no markable table with it, so only words are read")
        sources = {level: options.source(each, warn) for level, each in tables.items()}
        ordered = [sources[level] for level in LEVELS if level in sources]
        yield from _checked(read_tables(sources), ordered, TABLES, options)


def format_name(source: Source, options: ReadOptions) -> str | None:
    """The format that the options give, else by content, else by suffix, else None."""
    if options.format:
        return options.format
    if name := standoff_format(source.path) if source.text is None else opening_format(source.text):
        return name
    lines = source.lines(DOCUMENT_CHARACTERS)
    filled = filter(None, (line.strip() for _, line in lines))
    start = [line[:_CHARACTERS_TO_RECOGNISE] for line in islice(filled, _LINES_TO_RECOGNISE)]
    if not start:
        raise SucreError(f"{source.path}: the file is empty")
    by_content = [name for name, f in FORMATS.items() if f.recognise and f.recognise(start)]
    by_suffix = formats_by_suffix(source.path)
    if options.columns:
        # A key that needs --columns may be scored with a response in a format that does not.
        other_width = options.columns.count(",") + 1 != WIDTH
        is_other = by_content[:1] == ["jsonlines"] or (by_content == ["conllu"] and other_width)
        return by_content[0] if is_other and by_content[0] in by_suffix else "conll2012"
    return next(iter(by_content + by_suffix), None)


def read_file(source: Source, name: str, options: ReadOptions) -> Iterator[Document]:
    read = FORMATS[name].read if name in FORMATS else None
    if read is None:
        hint = suggest(name, [*_readable_names(), *TEXT_FORMATS])
        if name in TEXT_FORMATS:
            hint = "only `sucre load` reads it, through spaCy"
        raise SucreError(f"cannot read the format '{name}'; {hint}")
    return _checked(read(source), [source], name, options)


def _checked(
    documents: Iterator[Document], sources: list[Source], name: str, options: ReadOptions
) -> Iterator[Document]:
    """Yield the documents, then raise for their broken mentions, or warn under --skip-invalid."""
    main = sources[0]
    if options.columns and name != "conll2012":
        if options.format:
            raise SucreError(f"--columns describes a conll2012 file; leave it out for {name}")
        main.warn(f"{main.path} is read as {name}, where --columns has no effect")
    if options.setting != "gold" and name != "semeval":
        main.warn(f"{main.path} is read as {name}, where --setting has no effect")
    found = False
    for document in documents:
        found = True
        document.features.update(path=str(main.path), unnamed=document.name in main.invented_names)
        # After a broken mention, reading goes on only to list the others.
        if options.skip_invalid or not any(source.broken for source in sources):
            yield document
    if not found:
        raise SucreError(f"{main.path}: the file holds no words")
    broken = [error for each in sources for error in sorted(each.broken, key=attrgetter("line"))]
    if broken and not options.skip_invalid:
        raise _broken_mentions_error(broken)
    for error in broken:
        main.warn(f"left out {error}")


def _broken_mentions_error(broken: list[FileError]) -> FileError:
    first = broken[0]
    lines = [first.cause, *map(str, broken[1:_LISTED_PROBLEMS])]
    if len(broken) > _LISTED_PROBLEMS:
        lines.append(f"... and {len(broken) - _LISTED_PROBLEMS:,} more")
    lines.append("Mend the file, or give --skip-invalid to read it without the broken mentions.")
    return FileError(first.path, first.line, "\n".join(lines))
