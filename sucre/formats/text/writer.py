"""Write plain text: a sentence on each line, and a blank line between paragraphs."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TextIO

from sucre.corpus.document import Document
from sucre.formats.multiword import multiword_tokens
from sucre.formats.round_trip import ReportLoss
from sucre.formats.rows import word_flags


def sentence_texts(document: Document) -> list[str]:
    """Each sentence as it was written: multiword tokens whole, and no empty nodes."""
    spaces = [" " if space else "" for space in word_flags(document, "space_after", True)]
    pieces = (document.words["string"] + spaces).tolist() if spaces else []
    for word in word_flags(document, "empty", False).nonzero()[0]:
        pieces[word] = ""
    for first, last, form, _ in multiword_tokens(document.words):
        pieces[first : last + 1] = [form + spaces[last], *[""] * (last - first)]
    return [
        "".join(pieces[start:stop]).rstrip() for start, stop in pairwise(document.sentence_bounds())
    ]


def write_text(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    for number, document in enumerate(documents):
        if number:
            out.write("\n\n")
        paragraphs = document.sentences["paragraph"]
        for sentence, text in enumerate(sentence_texts(document)):
            begins = sentence and paragraphs[sentence] != paragraphs[sentence - 1]
            out.write(f"\n{text}\n" if begins else f"{text}\n")


def write_named_texts(documents: Iterable[Document], out: TextIO) -> None:
    """As `write_text`, with a line such as `# name` above each document."""
    for number, document in enumerate(documents):
        out.write("\n\n" * bool(number) + f"# {' '.join(document.name.split())}\n")
        write_text([document], out, lambda _: None)
