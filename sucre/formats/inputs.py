"""What a file given for resolving is: running text, records or a corpus."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.conll2012.layout import BEGIN
from sucre.formats.conll2012.reader import recognise_conll2012
from sucre.formats.conllu.lines import COLUMNS_KEY, comment_key
from sucre.formats.jsonlines.dialects import holds_corpus_document
from sucre.formats.lookahead import STANDARD_INPUT, Lookahead
from sucre.formats.records.csv_rows import find_header, line_headers
from sucre.formats.records.json_rows import early_objects, first_object
from sucre.formats.records.reader import RecordFile
from sucre.formats.records.rows import (
    CSV_SUFFIXES,
    JSON_SUFFIXES,
    LINES_TO_RECOGNISE,
    Fields,
    find_field,
)
from sucre.formats.registry import (
    TABLES,
    ReadOptions,
    format_name,
    formats_by_suffix,
    read_documents,
    read_file,
)
from sucre.formats.source import NOT_CORPUS, Source, visible_files
from sucre.formats.standoff.files import BRAT, opening_format, standoff_format
from sucre.formats.tables.files import table_level, table_sets
from sucre.formats.tables.sheet import KEYS, REQUIRED, folded

MARKUP_BY_SUFFIX = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}
_RECORD_SUFFIXES = {*JSON_SUFFIXES, *CSV_SUFFIXES} - {".json"}
"""In a folder, a .json file is more likely to be settings than records."""
_FOLDER_SUFFIXES = {*_RECORD_SUFFIXES, *MARKUP_BY_SUFFIX}

_CORPUS_LINES = 200
"""Enough for the comments that open a document, and some of its words."""
_CONLLU_ROW = re.compile(
    r"\d+([-.]\d+)?(\t[^\t]*){5}\t(\d+|_)(\t[^\t]*){3}|\d+( +\S+){5} +\d+( +\S+){3}"
)
_TREE = re.compile(r"\([A-Z]*\s*\([A-Z]+[-\s(]")
_LEAF = re.compile(r"\([A-Z$.,]+ [^\s()]+\)")


@dataclass(frozen=True)
class TextOptions:
    """How to read running text and records. Naming a field says that the files are records."""

    text_field: str | None = None
    id_field: str | None = None
    markup: str | None = None
    """By default a file's suffix tells, or else its text."""

    @property
    def fields(self) -> Fields:
        usual = Fields()
        return Fields(self.text_field or usual.text, self.id_field or usual.id)

    @property
    def names_fields(self) -> bool:
        return bool(self.text_field or self.id_field)


class TextFile(NamedTuple):
    """One document of running text."""

    file: Lookahead
    name: str
    markup: str | None


class CorpusFile(NamedTuple):
    file: Lookahead
    format: str | None
    """None leaves it to the content and the suffix."""

    def documents(self) -> Iterator[Document]:
        """Whatever is wrong with their markables is passed over in silence."""
        file, options = self.file, ReadOptions(self.format, None, True, encoding=self.file.encoding)
        if not file.is_pipe:
            return read_documents([file.path], options, lambda _: None)
        source = Source(Path(file.stem), text=file.text())
        return read_file(source, str(format_name(source, options)), options)


Input: TypeAlias = TextFile | RecordFile | CorpusFile


def find_inputs(
    paths: Sequence[Path],
    options: TextOptions,
    encoding: str | None,
    note: Callable[[str], None],
    corpora: bool = True,
) -> list[Input]:
    """Each file as what it is. Without `corpora`, whatever is not records is running text."""
    files = [Lookahead(each, encoding) for path in paths for each in _files(path, options, note)]
    inputs = [identify(file, options) for file in files]
    tables = [each.file.path for each in inputs if _is_table(each)]
    words = {each["word"] for each in table_sets(tables)} if corpora else set(tables)
    found: list[Input] = []
    for each in inputs:
        if isinstance(each, RecordFile):
            each.check()
        if isinstance(each, CorpusFile) and not corpora:
            found.append(_text_file(each.file, options))
        elif not _is_table(each) or each.file.path in words:
            found.append(each)
    return _named_apart(found)


def identify(file: Lookahead, options: TextOptions) -> Input:
    """By its suffix, and by its content where no prose could be mistaken for that."""
    suffix, fields = file.path.suffix.lower(), options.fields
    if suffix in MARKUP_BY_SUFFIX:
        return _text_file(file, options)
    # A text stays a text to resolve, even if brat has annotated it.
    if not file.is_pipe and standoff_format(file.path) not in (None, BRAT):
        return CorpusFile(file, None)
    if (values := first_object(file)) is not None or suffix in JSON_SUFFIXES:
        values = values or next(early_objects(file), {})
        if not options.names_fields and _has_words(values, fields):
            return CorpusFile(file, "jsonlines")
        return RecordFile(file, fields)
    if formats_by_suffix(file.path):
        return CorpusFile(file, None)
    if not _begins_with_header(file, fields) and (format := _unmistakable_format(file)):
        return CorpusFile(file, format)
    if suffix in CSV_SUFFIXES or options.names_fields or _begins_with_header(file, fields):
        header = find_header(file, fields)
        if _is_bare_table(file.path, header.names if header else (), fields):
            return CorpusFile(file, TABLES)
        return RecordFile(file, fields, header)
    # Records after a broken first line, unless they are only examples in some prose
    with_text = sum(isinstance(each.get(fields.text), str) for each in early_objects(file))
    if 2 * with_text > len(list(islice(_filled_lines(file), LINES_TO_RECOGNISE))):
        return RecordFile(file, fields)
    return _text_file(file, options)


def needs_parsing(paths: Sequence[Path], read: ReadOptions, options: TextOptions) -> bool:
    """Whether these are all records or marked-up text, and no corpus that `load` reads as it is."""
    if read.columns or read.format not in (None, "jsonlines"):
        return False

    def is_corpus(path: Path) -> bool:
        try:
            return bool(format_name(read.source(path, lambda _: None), ReadOptions()))
        except SucreError:
            return False

    def is_text(path: Path) -> bool:
        if path.is_dir():
            files = [each for each in visible_files(path) if each.stem.lower() not in NOT_CORPUS]
            texts = {p for p in files if p.suffix.lower() in _FOLDER_SUFFIXES and is_text(p)}
            others = [each for each in files if each not in texts]
            has_other = any(
                table_level(p) or p.suffix.lower() == ".txt" or is_corpus(p) for p in others
            )
            return bool(texts) and not has_other
        if not path.is_file():
            return path == STANDARD_INPUT
        file, suffix = Lookahead(path, read.encoding), path.suffix.lower()
        values = first_object(file)
        if suffix in JSON_SUFFIXES or (values is not None and suffix not in MARKUP_BY_SUFFIX):
            objects = [*([values] if values else []), *early_objects(file)]
            has_text = any(find_field(options.fields.text, each) for each in objects)
            return has_text and not holds_corpus_document(objects[0])
        if read.format or is_corpus(path):
            return False
        return suffix in MARKUP_BY_SUFFIX or isinstance(identify(file, options), RecordFile)

    return bool(paths) and (options.names_fields or all(map(is_text, paths)))


def _files(path: Path, options: TextOptions, note: Callable[[str], None]) -> list[Path]:
    """A folder stands for its .txt files, or with none, for the others that can be read."""
    if not path.is_dir():
        if path != STANDARD_INPUT and not path.exists():
            raise SucreError(f"{path}: No such file or directory")
        return [path]
    files = visible_files(path)
    texts = [each for each in files if each.suffix.lower() == ".txt"]
    suffixes = _RECORD_SUFFIXES if options.names_fields else _FOLDER_SUFFIXES
    readable = [p for p in files if p.suffix.lower() in suffixes or formats_by_suffix(p)]
    others = [each for each in readable if each.stem.lower() not in NOT_CORPUS]
    if others and (options.names_fields or all(p.stem.lower() in NOT_CORPUS for p in texts)):
        return others
    if others:
        more = f" and {len(others) - 1:,} more" * (len(others) > 1)
        note(f"passed over {others[0]}{more}: a folder with .txt files stands for those alone")
    if not texts and not readable:
        raise SucreError(f"{path}: no .txt files in this folder, nor Markdown, HTML or records")
    return texts or readable


def _text_file(file: Lookahead, options: TextOptions) -> TextFile:
    markup = options.markup or MARKUP_BY_SUFFIX.get(file.path.suffix.lower())
    return TextFile(file, file.stem, markup)


def _named_apart(inputs: list[Input]) -> list[Input]:
    """If two texts share a name, all are told apart by their paths."""
    names = Counter(each.name for each in inputs if isinstance(each, TextFile))
    if max(names.values(), default=1) == 1:
        return inputs
    return [
        each._replace(name=each.file.path.as_posix()) if isinstance(each, TextFile) else each
        for each in inputs
    ]


def _is_table(each: Input) -> bool:
    return isinstance(each, CorpusFile) and each.format == TABLES


def _is_bare_table(path: Path, names: Sequence[str], fields: Fields) -> bool:
    """Records may be named words.csv, and a table of markables may have a column `text`."""
    if (level := table_level(path)) is None:
        return False
    keys = {folded(n) for key in REQUIRED[level] if key != "id" for n in (key, *KEYS[level][key])}
    return not find_field(fields.text, names) or not keys.isdisjoint(map(folded, names))


def _has_words(values: dict[str, Any], fields: Fields) -> bool:
    """Whether a JSON object is to be read for its words and sentences, and not for a text."""
    sentences = values.get("sentences")
    if isinstance(sentences, list) and sentences and isinstance(sentences[0], list):
        return True
    return holds_corpus_document(values) and not isinstance(values.get(fields.text), str)


def _filled_lines(file: Lookahead) -> Iterator[str]:
    return filter(None, map(str.strip, file.peek()))


def _begins_with_header(file: Lookahead, fields: Fields) -> bool:
    """Whether the first line is like `id,text`, and not like "Hello, text"."""
    line = next(_filled_lines(file), "")[:10_000]
    return any(
        len(header.names) > 1
        and find_field(fields.text, header.names)
        and (find_field(fields.id, header.names) or " " not in line)
        for header in line_headers(1, line, "")
    )


def _unmistakable_format(file: Lookahead) -> str | None:
    """Stricter than the formats' own tests, which need only tell one corpus from another."""
    lines = [line[:10_000] for line in islice(_filled_lines(file), _CORPUS_LINES)]
    if format := opening_format("\n".join(lines)):
        return format
    rows = [line for line in lines if line[0] != "#"]
    comments = [line for line in lines if line[0] == "#"]
    if COLUMNS_KEY in map(comment_key, comments[:1]):
        return "conllu"
    widths = {len(row.split()) for row in rows[:2]}
    is_grid = (
        len(rows) > 2 and len(widths) == 1 and any(row.endswith(("\t-", " -")) for row in rows)
    )
    if any(map(BEGIN.match, lines[:1])) or (is_grid and recognise_conll2012(lines)):
        return format_name(Source(Path(), text="\n".join(lines)), ReadOptions())
    if 2 * sum(bool(_CONLLU_ROW.fullmatch(row)) for row in rows) > len(rows):
        return "conllu"
    text = "\n".join(lines)
    return "ptb" if _TREE.match(text) and len(_LEAF.findall(text)) > 1 else None
