"""The ids under which the entities of a file's documents are written."""

import re

from sucre.corpus.document import Document
from sucre.formats.conllu.entity_links import LINKED_ID
from sucre.formats.conllu.entity_notation import markers

_NOT_IN_ID = re.compile(r"[-=|\s()\[\]]")


class EntityIds:
    """An id under `eid` belongs to the whole file; one under `GRP`, to its document."""

    def __init__(self) -> None:
        self._used: set[str] = set()
        self._documents = 0
        self._renamed: dict[str, str] = {}

    def assign(self, document: Document, header: str | None, is_own: bool) -> list[str]:
        """Each markable's id. `header` is the one it was read under; `is_own` if that is kept."""
        self._documents += 1
        labels, numbers = document.markables["entity"].tolist(), document.entity_numbers().tolist()
        kept = markers(document.markables) if is_own else {}
        own = (
            {}
            if document.features.get("response")
            else _own_ids(labels, keeps_numbers=bool(header))
        )
        taken = set(own.values())
        fresh = (f"e{count}" for count in range(len(self._used) + 1, 1 << 62))
        names: dict[int, str] = {}
        for row, (entity, label) in enumerate(zip(numbers, labels, strict=True)):
            if entity not in names and row not in kept:
                names[entity] = own.get(label) or next(n for n in fresh if n not in taken)
        prefix = ""
        if not (is_own and "GRP" in (header or "").split("-")):
            while not self._used.isdisjoint(prefix + name for name in names.values()):
                prefix += f"d{self._documents}."
            self._used.update(prefix + name for name in names.values())
        ids = [kept.get(row) or prefix + names[entity] for row, entity in enumerate(numbers)]
        self._renamed = dict(zip(labels, ids, strict=True))
        return ids

    def rename_links(self, item: str) -> str:
        """A MISC item such as `Bridge=1<2`, with the ids of the document assigned last."""
        return LINKED_ID.sub(lambda found: self._renamed.get(found[1], found[0]), item)


def _own_ids(labels: list[str | None], keeps_numbers: bool) -> dict[str | None, str]:
    """The labels that serve as ids, with _ for the characters that an id cannot have."""
    given = dict.fromkeys(
        each for each in labels if each and (keeps_numbers or not each.isdecimal())
    )
    by_id = {label: label for label in given if not _NOT_IN_ID.search(label)}
    for label in given:
        by_id.setdefault(_NOT_IN_ID.sub("_", label), label)
    return {label: name for name, label in by_id.items()}
