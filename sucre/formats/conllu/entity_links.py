"""Bridging and split antecedents, which MISC has as links between the ids of entities."""

import re
from collections import defaultdict
from dataclasses import replace

from sucre.corpus.document import Document
from sucre.corpus.table import objects
from sucre.formats.conllu.lines import ENTITY_LINKS

LINKED_ID = re.compile(r"(?<=[=,<])(?:[a-z]+-)?([^,<:]+)")  # early GUM has Bridge=person-1<...


def without_loose_links(document: Document) -> tuple[Document, int]:
    """Without the links that corrections have left with no end, and how many those were.

    `Bridge=a<b` stands on the first word of a markable of b, and a is another entity.
    """
    beginning = defaultdict(set)
    for row, entity in enumerate(document.markables["entity"]):
        for first, _ in document.spans(row):
            beginning[first].add(entity)
    entities, cells, lost = set(document.markables["entity"]), document.words["misc"].tolist(), 0

    def holds(link: str, word: int) -> bool:
        ends = LINKED_ID.findall(f"={link}")
        return len(set(ends)) == 2 and ends[0] in entities and ends[1] in beginning[word]

    for word, cell in enumerate(cells):
        if not cell or "<" not in cell:
            continue
        items = []
        for item in cell.split("|"):
            if item.startswith(ENTITY_LINKS):
                key, _, value = item.partition("=")
                kept = [link for link in value.split(",") if holds(link, word)]
                if key != "Bridge" and len(kept) == 1:  # one antecedent is no split
                    kept = []
                lost += value.count(",") + 1 - len(kept)
                item = f"{key}={','.join(kept)}" if kept else ""
            items.append(item)
        cells[word] = "|".join(filter(None, items)) or None
    return replace(document, words=document.words.with_columns(misc=objects(cells))), lost
