"""Which column of a CoNLL-like file holds what: by --columns, or told from the cells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sucre.corpus.errors import SucreError, suggest
from sucre.formats.conll2012.layout import BLANKS, NO_MENTION, TAGS
from sucre.formats.rows import Rows
from sucre.formats.source import Source

Columns = dict[str, int]
"""The index of each known column. The last may be -1, as rows can differ in length."""

ROLES = ("id", "form", *TAGS, "head", "number", "gender", "speaker", "paragraph", "ner", "coref")
STANDARD_COLUMNS = {
    **{"form": 3, "xpos": 4, "parse": 5, "lemma": 6},
    **{"speaker": 9, "ner": 10, "coref": -1},
}
_STANDARD_WIDTH = 12
_NUMBERED_COREF = re.compile(r"(\|?(\([0-9]++\)?|[0-9]++\)?))++")


def named_columns(names: str) -> Columns:
    """From the value of --columns."""
    columns: Columns = {}
    for index, name in enumerate(each.strip().lower() for each in names.split(",")):
        if name != "_" and name not in ROLES:
            raise SucreError(f"--columns has no column '{name}'; {suggest(name, (*ROLES, '_'))}")
        if name in columns:
            raise SucreError(f"--columns names '{name}' twice; write _ for a column to pass over")
        if name != "_":
            columns[name] = index
    if "form" not in columns:
        raise SucreError("--columns must name the column of words: form")
    return columns


def _as_option(columns: Columns, width: int) -> str:
    roles = {index % width: role for role, index in columns.items()}
    return "--columns " + ",".join(roles.get(index, "_") for index in range(width))


def is_numbered_coref(cell: str) -> bool:
    """Whether the cell is blank, or brackets whose entities are numbers."""
    return cell in NO_MENTION or bool(_NUMBERED_COREF.fullmatch(cell))


def find_columns(rows: Rows, table: list[list[str]]) -> Columns:
    """The columns of a document: coreference is last, and the words follow their numbers."""
    cells = list(zip(*table, strict=False))
    width, counter = len(cells), _counter_column(rows, cells[:-1])
    lasts = [row[-1] for row in table]
    has_coref = _may_be_coref(lasts)
    if width <= 2 and (has_coref or width == 2):
        return {"form": 0, "coref": -1} if width == 2 else {"coref": -1}
    if counter is None or not has_coref:
        raise _unknown_layout(rows, cells, counter, has_coref)
    form: int | None = counter + 1
    if form == width - 1 or _is_blank(cells[counter + 1]):
        # The first column has the same cell on every row if it is the document's name.
        if counter and len(set(cells[0])) > 1 and not all(map(str.isdecimal, cells[0])):
            form = 0
        elif form == width - 1:
            form = None
    if form is None:
        return {"coref": -1}
    if form == STANDARD_COLUMNS["form"]:
        return STANDARD_COLUMNS if width >= _STANDARD_WIDTH else {"form": form, "coref": -1}
    has_ranges = not all(map(str.isdecimal, cells[counter]))
    columns = ({"id": counter} if has_ranges else {}) | {"form": form, "coref": -1}
    if not all(map(_is_blank, cells[counter + 2 : -1])) and not rows.source.response:
        rows.source.warn_once(
            f"only words and coreference are read, as with {_as_option(columns, width)}; "
            "name the other columns there to have them read"
        )
    return columns


def _is_blank(column: Sequence[str]) -> bool:
    return all(cell in BLANKS for cell in column)


def _may_be_coref(column: Sequence[str]) -> bool:
    """Whether half the cells or more are blank or brackets. The others are broken mentions."""
    counts = Counter(column)
    others = (
        cell for cell in counts if not (is_numbered_coref(cell) or "(" in cell or ")" in cell)
    )
    return 2 * sum(counts[cell] for cell in others) <= len(column)


def _counter_column(rows: Rows, cells: Sequence[Sequence[str]]) -> int | None:
    """The column that numbers the words. CoNLL-2012's is the third, which is tried first."""
    for index in (2, 1, 0, 3):
        if index < len(cells) and _counts_words(rows, cells[index]):
            return index
    # The reference scorer reads no numbers, so files made for it may have any in the third column.
    if len(cells) <= 3 or 2 * sum(map(str.isdecimal, cells[2])) < len(rows.lines):
        return None
    for line, cell in zip(rows.lines, cells[2], strict=True):
        if not cell.isdecimal():
            cause = f"the third column is '{cell[:20]}', not the word's number"
            raise rows.source.error(line, f"{cause}; mend it, or give --columns")
    return 2


def _counts_words(rows: Rows, column: Sequence[str]) -> bool:
    """Whether it goes up by one through each sentence, apart from ranges such as 19-20."""
    for start, stop in pairwise([*rows.starts, len(column)]):
        numbers = [cell for cell in column[start:stop] if "-" not in cell or cell[0] == "-"]
        if not numbers or not numbers[0].isdecimal() or len(numbers[0]) > 9:
            return False
        if numbers != list(map(str, range(first := int(numbers[0]), first + len(numbers)))):
            return False
    return True


def _unknown_layout(
    rows: Rows, cells: Sequence[Sequence[str]], counter: int | None, has_coref: bool
) -> SucreError:
    """The refusal, with the likeliest value of --columns."""
    coref = len(cells) - 1 if has_coref else next(iter(_bracket_columns(cells)), None)

    def distinct_words(index: int) -> int:
        return 0 if index == coref else sum(not cell.isdecimal() for cell in set(cells[index]))

    form = max(range(len(cells)), key=distinct_words) if counter is None else counter + 1
    columns = {"form": form} | ({} if coref is None else {"coref": coref})
    cause = "no column numbers the words" if has_coref else "the last column is not coreference"
    return rows.source.error(
        rows.lines[0],
        f"the columns are not CoNLL-2012's: {cause}. If the words are in column {form + 1}, "
        f"give {_as_option(columns, len(cells))}",
    )


def _bracket_columns(cells: Sequence[Sequence[str]]) -> list[int]:
    """The columns that have coreference brackets, and nothing else."""
    return [
        index
        for index, column in enumerate(map(set, cells))
        if all(map(is_numbered_coref, column)) and "(" in "".join(column)
    ]


def warn_of_unread_coref(source: Source, table: list[list[str]], columns: Columns) -> None:
    cells = list(zip(*table, strict=False))
    read = {index % len(cells) for role, index in columns.items() if role in ("form", "coref")}
    for index in set(_bracket_columns(cells)) - read:
        others = {role: each for role, each in columns.items() if each != index}
        option = _as_option(others | {"coref": index}, len(cells))
        source.warn_once(
            f"column {index + 1} has coreference brackets, which are not read; "
            f"to read them, give {option}"
        )
