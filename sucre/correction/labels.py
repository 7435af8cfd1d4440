"""The labels that a run's entities get when they become gold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from sucre.corpus.mentions import Mention
from sucre.correction.differences import pair_mentions


def gold_labels(new: Mapping[int, Mention], old: Mapping[int, Mention]) -> dict[int, str]:
    """By entity of `new`: its name; or the label of the old one that it shares most with.

    A file's bridging links name entities by those labels, so an old one is never given afresh.
    """
    labels: dict[int, str] = {}
    used: set[str] = set()

    def give(offers: Iterable[tuple[int, str | None]]) -> None:
        for entity, label in offers:
            if label and entity not in labels and label not in used:
                labels[entity] = label
                used.add(label)

    give((each.entity, each.name) for each in new.values())
    shared = Counter((new[a].entity, old[b].name) for a, b in pair_mentions(new, old).items())
    give(pair for pair, _ in shared.most_common())
    used.update(each.name for each in old.values() if each.name)
    fresh = (label for label in map("e{}".format, count(1)) if label not in used)
    give((each.entity, next(fresh)) for each in new.values() if each.entity not in labels)
    return labels
