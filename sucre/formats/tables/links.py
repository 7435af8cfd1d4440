"""The link table, and the entities that its coreferent links make."""

from collections.abc import Iterator
from typing import NamedTuple

from sucre.formats.disjoint_sets import DisjointSets
from sucre.formats.tables.features import BOOLEANS
from sucre.formats.tables.sheet import KEYS, TextSheet, folded
from sucre.formats.tables.words import IdIndex

_STATUSES = {
    **BOOLEANS,
    **dict.fromkeys(("coreferent", "coref", "positive", "+1"), 1.0),
    **dict.fromkeys(("disreferent", "notcoreferent", "noncoreferent", "negative", "-1"), 0.0),
}


class Link(NamedTuple):
    row: int
    first: int
    second: int
    coreferent: bool | None


def read_links(
    sheet: TextSheet, ids: IdIndex, documents: list[str | None], labels: list[str]
) -> Iterator[Link]:
    """The valid links. `documents` and `labels` have each markable's document and entity."""
    if "status" not in sheet.columns:
        _warn_of_other_statuses(sheet)
    statuses = sheet.columns.get("status") or ["true"] * len(sheet.lines)
    firsts, seconds = sheet.cells("first_markable_id"), sheet.cells("second_markable_id")
    seen: dict[tuple[int, int], int] = {}
    for row, document in enumerate(sheet.cells("document_id")):
        try:
            first, second = sorted(ids.find(key, document) for key in (firsts[row], seconds[row]))
        except LookupError as error:
            sheet.leave_out(row, f"the markable {error}")
            continue
        status = statuses[row]
        flag = _STATUSES.get(status.lower(), _STATUSES.get(folded(status)))
        if status and flag is None:
            sheet.leave_out(row, f"the status is '{status[:40]}'; write 1 for coreferent, or 0")
        elif first == second:
            sheet.leave_out(row, "the link joins a markable to itself")
        elif len({documents[first], documents[second]} - {None}) > 1:
            sheet.leave_out(row, "the link joins markables of two documents")
        elif labels[first] and labels[second] and flag == (labels[first] != labels[second]):
            sheet.leave_out(row, "the link's status contradicts the entity column of its markables")
        elif (earlier := seen.setdefault((first, second), row)) == row:
            yield Link(row, first, second, None if flag is None else bool(flag))
        elif not _is_repeat(sheet, earlier, row):
            sheet.leave_out(row, f"line {sheet.lines[earlier]} has other values for this link")


def _warn_of_other_statuses(sheet: TextSheet) -> None:
    for name, cells in sheet.columns.items():
        flags = {_STATUSES.get(cell.lower()) for cell in set(cells)}
        if name not in KEYS["link"] and flags == {0, 1}:
            cause = f"every link is read as coreferent; if {name} says which are, rename it status"
            sheet.source.warn_once(cause)


def _is_repeat(sheet: TextSheet, earlier: int, row: int) -> bool:
    keys = ("id", "first_markable_id", "second_markable_id")
    return all(
        each[earlier] == each[row] for name, each in sheet.columns.items() if name not in keys
    )


def entity_labels(
    sheet: TextSheet, links: list[Link], keys: list[tuple[str | None, str]]
) -> list[str]:
    """Each markable's entity. `keys` has its document, and its cell of `entity`."""
    entities = DisjointSets(len(keys))
    firsts: dict[tuple[str | None, str], int] = {}
    for row, key in enumerate(keys):
        if key[1]:
            entities.join(firsts.setdefault(key, row), row)
    for link in links:
        if link.coreferent:
            entities.join(link.first, link.second)
    negative = (link for link in links if link.coreferent is False)
    if rows := [row for row, a, b, _ in negative if entities.find(a) == entities.find(b)]:
        cause = f"other links make this one coreferent, against its status ({len(rows):,} in all)"
        sheet.source.warn(str(sheet.error(rows[0], cause)))
    names = {entities.find(row): label for (_, label), row in firsts.items()}
    taken = set(names.values())
    unused = (name for name in map(str, range(1, 2 * len(keys) + 1)) if name not in taken)
    for entity in map(entities.find, range(len(keys))):
        if entity not in names:
            names[entity] = next(unused)
    return [names[entities.find(row)] for row in range(len(keys))]
