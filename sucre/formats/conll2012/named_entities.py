"""A column of named entities, as brackets like (PER* *) or as tags like B-PER."""

import re
from collections.abc import Sequence

from sucre.corpus.table import Array, objects
from sucre.formats.brackets import ReportBroken

_BRACKET = re.compile(r"\(([^()*|]*)|\)")


def read_names(cells: Sequence[str], report: ReportBroken) -> Array:
    """B- and I- tags for the outermost names, and None outside them."""
    tags: list[str | None] = []
    depth, begin, label = 0, 0, ""
    for word, cell in enumerate(cells):
        tag = f"I-{label}" if depth else cell if cell.startswith(("B-", "I-")) else None
        for bracket in _BRACKET.finditer(cell) if cell != "*" else ():
            if bracket[0] != ")":
                if not depth:
                    begin, label, tag = word, bracket[1], f"B-{bracket[1]}"
                depth += 1
            elif depth:
                depth -= 1
            else:
                report(word, "unbalanced bracket: a named entity closes but never opened")
        tags.append(tag)
    if depth:
        report(begin, "unbalanced bracket: a named entity opens but never closes")
        tags[begin:] = [None] * (len(tags) - begin)
    return objects(tags)


def write_names(tags: Array, cells: Sequence[str], starred: bool = True) -> list[str]:
    """The source's cells if they still say what the tags do, which keeps its nested names.

    A name is written `(PER*`, `*)` if `starred`, and otherwise `(PER`, `PER)`.
    """
    broken: list[int] = []
    read = read_names(cells, lambda word, cause: broken.append(word))
    if not broken and (read == tags).all():
        return list(cells)
    labels = [re.sub(r"^[BI]-", "", tag or "") for tag in tags]
    cleaned = {label: re.sub(r"[\s()*|]", "_", label) for label in set(labels)}
    continues = [bool(word) and tag == f"I-{labels[word - 1]}" for word, tag in enumerate(tags)]
    continues.append(False)
    written = []
    for word, label in enumerate(labels):
        opens, closes = label and not continues[word], label and not continues[word + 1]
        name = cleaned[label]
        if opens:
            written.append(f"({name})" if closes else f"({name}" + "*" * starred)
        elif starred:
            written.append("*)" if closes else "*")
        else:
            written.append(f"{name})" if closes else "_")
    return written
