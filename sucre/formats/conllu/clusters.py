"""CorefUD 0.1 and 0.2, where a mention's head has `ClusterId=c1|MentionSpan=3-4` in MISC."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sucre.corpus.document import NO_ROW, Markable, Span
from sucre.corpus.table import Array, Table, objects
from sucre.formats.brackets import ReportBroken
from sucre.formats.conllu.lines import word_ids
from sucre.formats.source import MARKABLE_WORDS

_ATTRIBUTES = {
    "ClusterType": "etype",
    "MentionMisc": "other",
    "Bridging": "bridging",
    "SplitAnte": "splitante",
}
# An index, as in ClusterId[2], tells apart the mentions that share a head.
_ITEM = re.compile(rf"(ClusterId|MentionSpan|{'|'.join(_ATTRIBUTES)})(\[[0-9]+\])?=(.*)")


def has_clusters(misc: Array) -> bool:
    return any(map(_has_cluster, misc.tolist()))


def _has_cluster(cell: str | None) -> bool:
    return "ClusterId" in (cell or "")


def read_clusters(words: Table, report: ReportBroken) -> Iterator[Markable]:
    sentences = words["sentence"].tolist()
    ids = word_ids(words["sentence"], words["empty"].astype(bool))
    rows = {address: row for row, address in enumerate(zip(sentences, ids, strict=True))}
    for word, cell in enumerate(words["misc"].tolist()):
        mentions: dict[str, dict[str, str]] = defaultdict(dict)
        for found in filter(None, map(_ITEM.fullmatch, cell.split("|") if cell else ())):
            mentions[found[2]][found[1]] = found[3]
        for items in (each for each in mentions.values() if each.get("ClusterId")):
            text = items.get("MentionSpan", ids[word])
            ranges = (part.split("-", 1) for part in text.split(","))
            spans: list[Span] = sorted(
                (
                    rows.get((sentences[word], r[0]), NO_ROW),
                    rows.get((sentences[word], r[-1]), NO_ROW),
                )
                for r in ranges
            )
            if any(not 0 <= begin <= end for begin, end in spans):
                report(word, f"MentionSpan={text[:60]} is not ids of its sentence, like 1-3,5")
            elif spans[-1][1] - spans[0][0] >= MARKABLE_WORDS:
                report(word, f"a MentionSpan passes the limit of {MARKABLE_WORDS:,} words")
            else:
                yield _markable(word, spans, items)


def _markable(word: int, spans: list[Span], items: dict[str, str]) -> Markable:
    head = word if any(begin <= word <= end for begin, end in spans) else NO_ROW
    attributes = "|".join(
        f"{name}={items[key]}" for key, name in _ATTRIBUTES.items() if key in items
    )
    parts = tuple(spans) if spans[1:] else None
    return Markable(spans[0][0], spans[-1][1], head, items["ClusterId"], parts, attributes or None)


def without_clusters(misc: Array) -> Array:
    """The MISC cells without these items."""

    def strip(cell: str) -> str | None:
        return "|".join(item for item in cell.split("|") if not _ITEM.fullmatch(item)) or None

    return objects(strip(cell) if _has_cluster(cell) else cell for cell in misc.tolist())
