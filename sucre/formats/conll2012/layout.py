"""Which column of a CoNLL-like file holds what, and the notation that export must reproduce."""

import re
from dataclasses import dataclass

from sucre.corpus.errors import SucreError, suggest
from sucre.formats.round_trip import StoredLayout

STANDARD = ("_", "_", "_", "form", "xpos", "parse", "lemma", "_", "_", "speaker", "ner", "coref")
TAGS = ("lemma", "upos", "xpos", "feats", "deprel", "deps", "parse")
"""The columns that become the word column of the same name."""
ROLES = ("id", "form", *TAGS, "head", "number", "gender", "speaker", "paragraph", "ner", "coref")
BLANKS = ("_", "-", "")
BARE_WIDTH = 2
"""The columns of a file that has only words and their brackets."""

END_LINE = "#end document"
BEGIN = re.compile(r"#\s*begin document\b")
END = re.compile(r"#\s*end document\b")
_PART = re.compile(r"(.*?)(?:; ?(?:part ([0-9]{1,9}))?)?")


@dataclass(frozen=True)
class Layout(StoredLayout):
    FORMAT = "conll2012"

    columns: dict[str, int]
    """The index of each known column. The last is -1, as rows may differ in length."""
    begin: str | None = None
    blank: str = "-"
    """The coreference cell of a word with no bracket."""
    separator: str = "|"
    """What stands between the brackets of one word."""
    ends_with_blank_line: bool = True
    end: str = END_LINE


def standard_columns(width: int) -> dict[str, int]:
    """Each known column's index. Of a narrow file, as scorers take, only words and mentions."""
    if width == BARE_WIDTH:
        return {"form": 0, "coref": -1}
    roles = STANDARD if width >= len(STANDARD) else STANDARD[:4]
    return {role: index for index, role in enumerate(roles) if role != "_"} | {"coref": -1}


def named_columns(names: str) -> dict[str, int]:
    """Each column's index, from the value of --columns."""
    columns: dict[str, int] = {}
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


def document_name(begin: str) -> str:
    """The name in a `#begin document` line; a part after the first is `name_part1`."""
    found = _PART.fullmatch(" ".join(BEGIN.sub("", begin, count=1).split()))
    assert found  # the pattern matches any line
    name = found[1][1:-1] if found[1].startswith("(") and found[1].endswith(")") else found[1]
    part = int(found[2] or 0)
    return f"{name}_part{part}" if part else name
