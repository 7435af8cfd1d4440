"""A document's name, from and to the name and part of its `#begin document` line."""

import re

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.conll2012.layout import BEGIN

_NAME_AND_PART = re.compile(r"(.*?)(?:; ?(?:part ([0-9]{1,9}))?)?")
_LATER_PART = re.compile(r"(.+)_part([1-9][0-9]{0,8})")
_E2E_PART = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})")
_ONTONOTES_NAME = re.compile(r"[a-z]{2}/.*_[0-9]{4}")


def part_name(name: str, part: int) -> str:
    return f"{name}_part{part}" if part else name


def document_name(begin: str) -> str:
    """The name in a `#begin document` line; a part after the first is `name_part1`."""
    found = _NAME_AND_PART.fullmatch(" ".join(BEGIN.sub("", begin, count=1).split()))
    assert found  # the pattern matches any line
    name = found[1][1:-1] if found[1].startswith("(") and found[1].endswith(")") else found[1]
    return part_name(name, int(found[2] or 0))


def is_placeholder(name: str) -> bool:
    """Whether it names nothing, like the `(__); __` of the Potsdam Commentary Corpus."""
    return not name.strip("()_-; ")


class PartNames:
    """Splits the names of the documents of one export into a name and a part.

    e2e-coref's JSON Lines call the parts `story_0` and `story_1`. Other names end in a number too,
    so it counts as a part only from 0 on, or after one of OntoNotes' names.
    """

    def __init__(self) -> None:
        self._documents: dict[tuple[str, int], str] = {}

    def split(self, document: Document) -> tuple[str, int]:
        name = " ".join(document.name.split())
        found = _LATER_PART.fullmatch(name) or self._e2e_part(name, document)
        split = (found[1], int(found[2])) if found else (name, 0)
        if (other := self._documents.setdefault(split, document.name)) != document.name:
            raise SucreError(
                f"the documents '{other}' and '{document.name}' would both be part {split[1]} "
                f"of '{split[0]}'; rename one, or choose another format"
            )
        return split

    def _e2e_part(self, name: str, document: Document) -> re.Match[str] | None:
        if not (found := _E2E_PART.fullmatch(name)):
            return None
        first = self._documents.get((found[1], 0), name)
        from_zero = document.features.get("format") == "jsonlines" and first == f"{found[1]}_0"
        return found if from_zero or _ONTONOTES_NAME.fullmatch(found[1]) else None
