"""One file of the bare tables as columns of text, and what each name in its header means."""

import re
from dataclasses import dataclass, replace
from functools import partial

from sucre.corpus.columns import COLUMNS, WORD_SLOTS, Column
from sucre.corpus.errors import FileError
from sucre.formats.delimited import DelimitedFile
from sucre.formats.source import TABLE_COLUMNS, Source
from sucre.formats.spreadsheet import as_text

# The columns that are not features, each with the other names that a header may give it.
KEYS: dict[str, dict[str, tuple[str, ...]]] = {
    "word": {
        "id": ("word_id",),
        "document_id": ("document", "doc_id"),
        "paragraph_id": ("paragraph",),
        "sentence_id": ("sentence",),
        "string": ("word_string",),
        "governor_id": ("governor",),
        **dict.fromkeys(("speaker", "addressee", "genre", "multiword"), ()),
        **dict.fromkeys(("position", "other_columns"), ()),
    },
    "markable": {
        "id": ("markable_id",),
        "document_id": ("document", "doc_id"),
        "begin_word_id": ("begin",),
        "end_word_id": ("end",),
        "head_word_id": ("head",),
        "entity": ("entity_id",),
        **dict.fromkeys(("parts", "source", "run_id", "words"), ()),
    },
    "link": {
        "id": ("link_id",),
        "document_id": ("document", "doc_id"),
        "first_markable_id": ("first",),
        "second_markable_id": ("second",),
        "status": ("coreference_status",),
        "confidence": ("status_confidence_level",),
        "run_id": (),
    },
}
REQUIRED = {
    "word": ("id", "string"),
    "markable": ("id", "begin_word_id", "end_word_id"),
    "link": ("first_markable_id", "second_markable_id"),
}

OUTER_COLUMNS = {"document": ("annotation",), "paragraph": ("name",), "sentence": ("name", "type")}
"""The word table has these, and the user's columns of these levels, named as `sentence.type`."""

_ROW_IDS = {
    *("id", "governor_id", "begin_word_id", "end_word_id", "head_word_id"),
    *("first_markable_id", "second_markable_id"),
}
_GROUP_IDS = {"document_id", "paragraph_id", "sentence_id", "entity"}
_POINT_ZERO = re.compile(r"^([0-9]+)[.,]00?$", re.MULTILINE)  # 1.000 may be a thousand
_NAME_BYTES = 63
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass
class TextSheet:
    source: Source
    lines: list[int]
    """Each row's line in the file."""
    columns: dict[str, list[str]]
    delimiter: str | None = None

    def error(self, row: int, cause: str) -> FileError:
        return self.source.error(self.lines[row], cause)

    def leave_out(self, row: int, cause: str) -> None:
        self.source.leave_out(self.lines[row], cause)

    def of_level(self, level: str) -> "TextSheet":
        """The columns named like `sentence.type`, without their prefix."""
        prefix = f"{level}."
        names = {
            name.removeprefix(prefix): name for name in self.columns if name.startswith(prefix)
        }
        return replace(self, columns={own: self.columns[name] for own, name in names.items()})

    def cells(self, name: str) -> list[str]:
        """A column that the file lacks is empty."""
        return self.columns.get(name) or [""] * len(self.lines)


def built_in(level: str) -> dict[str, Column]:
    """The built-in feature columns of a level that the tables hold, by name."""
    if level in OUTER_COLUMNS:
        return {each.name: each for each in COLUMNS[level] if each.name in OUTER_COLUMNS[level]}
    return {each.name: each for each in COLUMNS.get(level, ()) if each.name not in KEYS[level]}


def folded(name: str) -> str:
    """The name in lower case, without hyphens, underscores or spaces."""
    return re.sub(r"[-_\s]", "", name.lower())


def read_table(source: Source, level: str) -> TextSheet:
    """The columns get the names that they have in the database."""
    known = {folded(name): name for name in built_in(level)}
    known |= {folded(each): name for name, more in KEYS[level].items() for each in (name, *more)}
    for slot, column in enumerate(WORD_SLOTS if level == "word" else ()):
        known |= {f"f{slot}": column.name, f"wordfeature{slot}": column.name}

    def column_name(header: str) -> str:
        own = re.sub(r"\W+", "_", header.lower()).strip("_")
        outer, dot, rest = header.lower().partition(".")
        is_outer = level == "word" and outer in OUTER_COLUMNS and rest.isidentifier()
        return known.get(folded(own), outer + dot + rest if is_outer else own)

    file = DelimitedFile(
        source,
        lambda name: column_name(name) in _ROW_IDS,
        lambda names: set(map(column_name, names)).issuperset(REQUIRED[level]),
    )
    indices = _check_header(file, level, list(map(column_name, file.names)))
    rows = list(file.rows())
    columns = {name: [_unescaped(row[index]) for _, row in rows] for name, index in indices.items()}
    for name in (_ROW_IDS | _GROUP_IDS) & columns.keys():
        columns[name] = _whole_ids(columns[name], is_name=name in ("document_id", "entity"))
    return TextSheet(source, [line for line, _ in rows], columns, file.delimiter)


def _whole_ids(cells: list[str], is_name: bool) -> list[str]:
    """The ids with 7 for 7.0, which pandas writes all through a column that has a missing value.

    A name such as 2.0 stays if others in its column are not whole numbers.
    """
    if not _POINT_ZERO.search("\n".join(cells)):
        return cells
    ids = [_POINT_ZERO.sub(r"\1", cell) for cell in cells]
    return cells if is_name and not "".join(ids).isdecimal() else ids


def _check_header(file: DelimitedFile, level: str, names: list[str]) -> dict[str, int]:
    """Returns each column's index by its database name. `names` has one for each header cell."""
    error, headers = partial(file.source.error, file.header_line), file.names
    if not headers:
        raise error("the file is empty; its first line must name the columns")
    if len(headers) > TABLE_COLUMNS:
        raise error(f"{len(headers):,} columns; the limit is {TABLE_COLUMNS}")
    indices: dict[str, int] = {}
    for index, (name, header) in enumerate(zip(names, headers, strict=True)):
        if header and (first := indices.setdefault(name, index)) != index:
            raise error(f"the columns '{headers[first]}' and '{header}' both mean {name}; keep one")
    for name in REQUIRED[level]:
        if name not in indices:
            cause = f"the {level} table needs the column {name} or {KEYS[level][name][0]}"
            raise error(f"{cause}; this header has: {', '.join(filter(None, headers))[:200]}")
    for name, index in indices.items():
        own = name.rpartition(".")[2]
        if not own.isidentifier() or len(own.encode()) > _NAME_BYTES:
            cause = f"a column's name begins with a letter and has at most {_NAME_BYTES} bytes"
            raise error(f"rename '{headers[index][:70]}': {cause}")
    return indices


def _needs_apostrophe(cell: str) -> bool:
    """Whether the cell is a formula, or looks like an escaped one and so must be escaped again."""
    bare = cell.lstrip("'")
    return as_text(bare) != bare


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _needs_apostrophe(cell) else cell


def tsv_cell(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula, and `read_table` reads back."""
    text = _LINE_BREAK.sub(" ", text)
    text = f"'{text}" if _needs_apostrophe(text) else text
    needs_quotes = '"' in text or "\t" in text or text != text.strip()
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
