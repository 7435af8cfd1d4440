"""Penn Treebank brackets: a file is a document, and each tree a sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TextIO

import numpy as np

from sucre.corpus.document import Document, markable_table
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Table, integers, objects
from sucre.formats.round_trip import ReportLoss
from sucre.formats.rows import TOO_DEEP, plain_words, word_flags
from sucre.formats.source import SENTENCE_WORDS, TREE_DEPTH, Source

TRACE = "-NONE-"
UNLABELLED = "TOP"
"""What CoNLL-2012 calls the outer bracket that the Treebank leaves without a label."""
UNTAGGED = "XX"

_TOKEN = re.compile(r"[()]|[^()\s]+", re.ASCII)
_TREE_START = re.compile(r"\(\s*(\(|[A-Z][\w-]*\s*(\(|$))")
_COMMENT = ("#", "*x*", ";;", "%%")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"\\/": "/", "\\*": "*"},
}
_ESCAPED = re.compile("|".join(map(re.escape, _ESCAPES)))


@dataclass
class _Bracket:
    line: int
    first_word: int
    label: str | None = None
    word: str | None = None
    has_children: bool = False


@dataclass
class _TreeParser:
    """A stack parser that turns tokens into words, tags and CoNLL-2012 parse bits like `(NP*`."""

    source: Source
    unclosed: list[_Bracket] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    bits: list[str] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    count: int = 0

    def open(self, line: int) -> None:
        if self.unclosed:
            if (word := self.unclosed[-1].word) is not None:
                raise self.source.error(line, f"a ')' is missing after the word '{word[:40]}'")
            self.unclosed[-1].has_children = True
        if len(self.unclosed) >= TREE_DEPTH:
            raise self.source.error(self.unclosed[0].line, TOO_DEEP)
        self.unclosed.append(_Bracket(line, len(self.strings)))

    def read(self, line: int, text: str) -> None:
        if not self.unclosed:
            raise self.source.error(line, f"'{text[:40]}' is outside any tree")
        bracket = self.unclosed[-1]
        if bracket.has_children or bracket.word is not None:
            raise self.source.error(
                line, f"'{text[:40]}' has no tag; write each word as (TAG word)"
            )
        if bracket.label is None:
            bracket.label = text
        else:
            bracket.word = text

    def close(self, line: int) -> None:
        if not self.unclosed:
            raise self.source.error(line, "a ')' closes nothing; remove it")
        bracket = self.unclosed.pop()
        if bracket.label and not bracket.has_children:
            self._add_word(bracket.label, bracket.word, line)
        elif bracket.first_word < len(self.strings):  # a phrase of only traces is dropped
            self._add_phrase(bracket)
        if not self.unclosed and bracket.first_word < len(self.strings):
            self.count += 1

    def _add_word(self, tag: str, word: str | None, line: int) -> None:
        if word is None:
            raise self.source.error(line, f"({tag[:40]}) needs a tag and a word: (TAG word)")
        if self.unclosed and len(self.strings) - self.unclosed[0].first_word >= SENTENCE_WORDS:
            cause = f"the limit for a sentence is {SENTENCE_WORDS:,} words; is a ')' missing?"
            raise self.source.error(self.unclosed[0].line, cause)
        if tag != TRACE:
            self.strings.append(_ESCAPED.sub(lambda found: _ESCAPES[found[0]], word))
            self.tags.append(tag)
            self.bits.append("*")
            self.sentences.append(self.count)

    def _add_phrase(self, bracket: _Bracket) -> None:
        label = bracket.label or UNLABELLED
        if "*" in label:
            raise self.source.error(bracket.line, f"the label '{label[:40]}' has a *; remove it")
        self.bits[bracket.first_word] = f"({label}{self.bits[bracket.first_word]}"
        self.bits[-1] += ")"


def recognise_ptb(lines: list[str]) -> bool:
    first = next((line for line in lines if not line.startswith(_COMMENT)), "")
    return first == "(" or bool(_TREE_START.match(first))


def read_ptb(source: Source) -> Iterator[Document]:
    trees = _TreeParser(source)
    for number, line in source.lines():
        if not trees.unclosed and line.lstrip().startswith(_COMMENT):
            continue
        for token in _TOKEN.findall(line):
            if token == "(":
                trees.open(number)
            elif token == ")":
                trees.close(number)
            elif not token.isspace():
                trees.read(number, token)
    if trees.unclosed:
        raise source.error(trees.unclosed[0].line, "this tree never closes; a ')' is missing")
    if trees.strings:
        yield _document(source.path.stem, trees)


def _document(name: str, trees: _TreeParser) -> Document:
    words = plain_words(trees.strings, integers(trees.sentences))
    words["xpos"], words["parse"] = objects(trees.tags), objects(trees.bits)
    sentences = Table(trees.count, {"paragraph": np.zeros(trees.count, dtype=np.int64)})
    return Document(name, Table(1), sentences, words, markable_table([]), {"format": "ptb"})


def write_ptb(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    """A tree on each line, and a blank line between documents. Trees hold no markables."""
    for number, document in enumerate(documents):
        words = document.words
        if not words["parse"].astype(bool).any():
            raise SucreError(
                f"{document.name} has no constituent trees to write as ptb; "
                "attach them with `sucre annotate --trees PATH`, or choose another format"
            )
        out.write("\n" if number else "")
        overt = ~word_flags(document, "empty", False)
        for start, stop in pairwise(document.sentence_bounds()):
            rows = start + np.flatnonzero(overt[start:stop])
            columns = (words[name][rows].tolist() for name in ("parse", "xpos", "string"))
            out.write(_tree(*columns) + "\n")


def _tree(bits: list[str | None], tags: list[str | None], strings: list[str]) -> str:
    """Bits that do not make one tree, as in a sentence with no parse, are completed to one."""
    pieces = [bit if bit and bit.count("*") == 1 else "*" for bit in bits]
    depths = np.cumsum([0, *(piece.count("(") - piece.count(")") for piece in pieces)])
    whole = depths[1:-1].min(initial=1) > 0 and pieces[0].startswith("(") and depths[-1] >= 0
    missing = 0 if whole else 1 - int(depths.min())
    text = "".join(
        piece.replace("(", " (").replace("*", f" ({_escape(tag or UNTAGGED)} {_escape(string)})")
        for piece, tag, string in zip(pieces, tags, strings, strict=True)
    )
    return (f" ({UNLABELLED}" * missing + text + ")" * (missing + depths[-1])).lstrip()


def _escape(text: str) -> str:
    return re.sub(r"\s", "_", text, flags=re.ASCII).replace("(", "-LRB-").replace(")", "-RRB-")
