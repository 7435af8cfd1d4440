"""Write brat's files: each document's text and annotations, and the configuration for them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sucre.corpus.document import Document
from sucre.formats.brat.reader import PLAIN_TYPE
from sucre.formats.conllu.entity_notation import attributes_by_name
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.characters import trimmed
from sucre.formats.standoff.files import BRAT, BRAT_CONFIGURATION
from sucre.formats.standoff.output import Chain
from sucre.formats.standoff.spelling import Spelling
from sucre.formats.standoff.vocabulary import is_structure

_RELATION = "Coreference"
_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
"""brat ends an annotation at any of Unicode's line breaks."""
_TYPE = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class BratWriter:
    """Each markable is linked to the one before it in its entity."""

    format, configuration_file, holds_discontinuous = BRAT, BRAT_CONFIGURATION, True

    def __init__(self) -> None:
        self._types = {PLAIN_TYPE}

    def files(self, document: Document, spelling: Spelling, chains: list[Chain]) -> dict[str, str]:
        text, attributes = spelling.text, document.markables["attributes"]
        ids, lines = {}, []
        for number, (row, ranges) in enumerate(sorted(m for chain in chains for m in chain), 1):
            ids[row], fragments = f"T{number}", list(_fragments(text, ranges))
            offsets = ";".join(f"{start} {stop}" for start, stop in fragments)
            quote = " ".join(text[start:stop] for start, stop in fragments)
            lines.append(f"{ids[row]}\t{self._type(attributes[row])} {offsets}\t{quote}\n")
        links = sorted((b, a) for chain in chains for (a, _), (b, _) in pairwise(chain))
        for number, (anaphor, antecedent) in enumerate(links, 1):
            lines.append(f"R{number}\t{_RELATION} Arg1:{ids[anaphor]} Arg2:{ids[antecedent]}\n")
        return {".txt": text, ".ann": "".join(lines)}

    def _type(self, attributes: str | None) -> str:
        """The markable's entity type, if it has one that brat allows."""
        name = attributes_by_name(attributes).get("etype", "")
        if not _TYPE.fullmatch(name) or is_structure(name) or name == _RELATION:
            return PLAIN_TYPE
        self._types.add(name)
        return name

    def configuration(self) -> str:
        arguments = "Arg1:<ENTITY>, Arg2:<ENTITY>"
        relations = [f"{_RELATION}\t{arguments}", f"<OVERLAP>\t{arguments}, <OVL-TYPE>:<ANY>"]
        lines = ["[entities]", *sorted(self._types), "", "[relations]", *relations]
        return "\n".join([*lines, "", "[events]", "", "[attributes]", ""])


def _fragments(text: str, ranges: tuple[Range, ...]) -> Iterator[Range]:
    for start, stop in ranges:
        yield from filter(
            None, (trimmed(text, *m.span()) for m in _LINE.finditer(text, start, stop))
        )
