"""Checks texts whose mentions are marked as [words|entity] against the shipped model."""

import re

import sucre

_MARK = re.compile(r"\[([^][|]+)\|(\w+)\]")


def grouping(marked):
    """The marked mentions in groups: as they are marked, and as they are resolved."""
    text = _MARK.sub(r"\1", marked)
    chain_at = {
        mention.head_start: number
        for number, chain in enumerate(sucre.resolve(text).chains)
        for mention in sorted(chain, key=lambda mention: mention.start - mention.end)
        if " and " not in mention.text
    }
    key, response = {}, {}
    for mark in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: mark.start()]))
        heads = [place for place in range(start, start + len(mark[1])) if place in chain_at]
        key.setdefault(mark[2], []).append((mark[1], start))
        chain = chain_at[heads[-1]] if heads else -start - 1
        response.setdefault(chain, []).append((mark[1], start))
    return sorted(key.values()), sorted(response.values())


def assert_resolved(*paragraphs):
    key, response = grouping("\n\n".join(paragraphs))
    assert response == key, response


FILLER = " ".join(["The rain fell on the roofs all through the night."] * 480)
"""Enough words to make a text a book, and to put what precedes them out of the model's reach."""
