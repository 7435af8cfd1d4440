"""Constituent trees, from the CoNLL-2012 parse bits in the `parse` column, such as "(NP*"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from sucre.corpus.document import Document

_PARSE_TOKEN = re.compile(r"\([^()*]*|[*)]")


@dataclass(slots=True, eq=False)
class Constituent:
    """A node of a tree: a phrase, or a word, which has no children and its tag for a label."""

    label: str
    begin: int
    end: int
    children: list["Constituent"] = field(default_factory=list, repr=False)
    head: int = 0
    """Its head word. `conversion.head_trees` fills this and `properties`."""
    properties: frozenset[str] = frozenset()

    def bottom_up(self) -> list["Constituent"]:
        """This node and its descendants, each phrase after its children."""
        found = [self]
        for constituent in found:
            found.extend(constituent.children)
        return found[::-1]


def constituent_trees(document: Document) -> Iterator[Constituent]:
    """The tree of each sentence that has one."""
    words = document.words
    bits, tags, empty = (words[name].tolist() for name in ("parse", "xpos", "empty"))
    for start, stop in pairwise(document.sentence_bounds().tolist()):
        if any(bit and "(" in bit for bit in bits[start:stop]):
            rows = [row for row in range(start, stop) if not empty[row]]
            if rows:
                yield _tree(rows, bits, tags)


def _tree(rows: list[int], bits: list[str | None], tags: list[str | None]) -> Constituent:
    """One sentence's tree. Corpora cut sentences out of larger trees, so brackets may not pair."""
    top = Constituent("", rows[0], rows[-1])
    unclosed = [top]
    for row in rows:
        bit = bits[row] or ""
        for piece in _PARSE_TOKEN.findall(bit if bit.count("*") == 1 else "*"):
            if piece == "*":
                unclosed[-1].children.append(Constituent(tags[row] or "", row, row, head=row))
            elif piece != ")":
                unclosed.append(Constituent(piece[1:].strip(), row, row))
            elif len(unclosed) > 1:
                _close(unclosed)
    while len(unclosed) > 1:
        _close(unclosed)
    return top.children[0] if len(top.children) == 1 else top


def _close(unclosed: list[Constituent]) -> None:
    phrase = unclosed.pop()
    if phrase.children:
        phrase.begin, phrase.end = phrase.children[0].begin, phrase.children[-1].end
        unclosed[-1].children.append(phrase)
