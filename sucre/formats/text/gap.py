"""GAP (Webster et al. 2018): a table of short texts, each with a pronoun and two names, A and B."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError
from sucre.formats.delimited import DelimitedFile
from sucre.formats.source import Source
from sucre.formats.text.marked import MarkedMention, MarkedText

COLUMNS = (
    *("ID", "Text", "Pronoun", "Pronoun-offset"),
    *("A", "A-offset", "A-coref", "B", "B-offset", "B-coref"),
)
"""Those that are read. GAP also has URL."""

_OFFSET = re.compile(r"([0-9]{1,9})(?:\.0+)?")
_TRUTH = {"true": True, "false": False, "1": True, "0": False}


def _key(name: str) -> str:
    return re.sub(r"[ _]", "-", name.lower())


def _lacking(names: list[str]) -> list[str]:
    keys = set(map(_key, names))
    return [name for name in COLUMNS if _key(name) not in keys]


def _table(source: Source) -> DelimitedFile:
    return DelimitedFile(source, lambda name: _key(name) == "id", lambda names: not _lacking(names))


def recognise_gap(source: Source) -> bool:
    """Whether the file has GAP's header. One that cannot be read has not."""
    try:
        return "pronoun-offset" in map(_key, _table(source).names)
    except SucreError:
        return False


def read_gap(files: Sequence[Path], encoding: str | None = None) -> Iterator[MarkedText]:
    """A document for each row, named by its ID. Its mentions are the pronoun, A and B.

    The pronoun's entity is "1", as is that of a name marked TRUE. Otherwise A's is "2" and B's "3".
    """
    for path in files:
        source, found = Source(path, encoding=encoding), False
        table = _table(source)
        if lacking := _lacking(table.names):
            raise source.error(
                table.header_line, f"the header lacks GAP's columns {', '.join(lacking)}"
            )
        keys = list(map(_key, table.names))
        if twice := [name for name in COLUMNS if keys.count(_key(name)) > 1]:
            raise source.error(table.header_line, f"two columns are named {twice[0]}")
        places = {name: keys.index(_key(name)) for name in COLUMNS}
        for line, cells in table.rows():
            found = True
            yield _read_row(source, line, {name: cells[place] for name, place in places.items()})
        if not found:
            raise SucreError(f"{path}: the file holds no words")


def _read_row(source: Source, line: int, row: dict[str, str]) -> MarkedText:
    if empty := [name for name, cell in row.items() if not cell.strip()]:
        raise source.error(line, f"{empty[0]} is empty")
    text = row["Text"]

    def mention(column: str, entity: str) -> MarkedMention:
        words, offset = row[column], row[f"{column}-offset"].strip()
        if not (number := _OFFSET.fullmatch(offset)):
            raise source.error(line, f"{column}-offset is {offset[:40]!r}, not a whole number")
        start = int(number[1])
        if (found := text[start : start + len(words)]) != words:
            raise source.error(
                line,
                f"{column} is {words[:80]!r}, but at {column}-offset {start} the text has "
                f"{found[:80]!r}; offsets count characters from 0",
            )
        return MarkedMention(start, start + len(words), entity)

    mentions = [mention("Pronoun", "1")]
    for column, own_entity in (("A", "2"), ("B", "3")):
        label = row[f"{column}-coref"].strip()
        if label.lower() not in _TRUTH:
            raise source.error(line, f"{column}-coref is {label[:40]!r}, not TRUE or FALSE")
        mentions.append(mention(column, "1" if _TRUTH[label.lower()] else own_entity))
    return MarkedText(row["ID"].strip(), text, mentions)
