"""The coreference metrics, from one sparse contingency table of key and response entities.

A *cell* of the table is a key entity and a response entity that share markables.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array
from sucre.evaluation.assignment import best_cells

Counts: TypeAlias = Array
"""For each of RATIOS, recall's numerator and denominator, then precision's. They add up."""

RATIOS = ("md", "muc", "bcub", "ceafm", "ceafe", "links", "non_links", "lea", "sr")
METRICS = ("md", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "sr", "conll")
CONLL_METRICS = ("muc", "bcub", "ceafe")


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class _Side(NamedTuple):
    """The key's or the response's view of the cells of the overlap table."""

    sizes: Array
    """Of each entity."""
    entities: Array
    """Of each cell."""
    cell_sizes: Array
    """Of each cell's entity."""


def no_counts() -> Counts:
    """The counts of no document, to start a sum from."""
    return np.zeros(4 * len(RATIOS))


def count_overlap(key_entities: Array, response_entities: Array) -> Counts:
    """The counts, from each markable's entity on both sides; NO_ROW where a side lacks it."""
    return count_weighted(key_entities, response_entities, None)


def count_weighted(key_entities: Array, response_entities: Array, overlaps: Array | None) -> Counts:
    """The same, with each markable's span overlap, by which the success rate is weighted."""
    both = (key_entities != NO_ROW) & (response_entities != NO_ROW)
    width = int(response_entities.max(initial=0)) + 1
    codes = key_entities[both] * width + response_entities[both]
    cells, shared = np.unique(codes, return_counts=True)
    weighted = shared
    if overlaps is not None:
        weighted = np.bincount(np.searchsorted(cells, codes), overlaps[both])
    key, response = _side(key_entities, cells // width), _side(response_entities, cells % width)
    sizes = key.cell_sizes + response.cell_sizes
    links = _pairs(shared)
    common = {
        "md": shared.sum(),
        "muc": shared.sum() - len(shared),
        "ceafm": _best_total(key, response, shared),
        "ceafe": _best_total(key, response, 2 * shared / sizes),
        "links": links.sum(),
        "non_links": _pairs(shared.sum())
        - _pairs(np.bincount(key.entities, shared)).sum()
        - _pairs(np.bincount(response.entities, shared)).sum()
        + links.sum(),
    }
    # LEA gives a singleton one link, to itself, which is found where both sides have it alone.
    lea_links = links + (sizes == 2)
    # The success rate credits each markable for the others in its cell; a singleton, for itself.
    successes = weighted * (shared - 1 + (sizes == 2))
    halves = [
        (
            common | _weighted_numerators(side, shared, lea_links, successes),
            _denominators(side.sizes),
        )
        for side in (key, response)
    ]
    return np.array([part[name] for name in RATIOS for half in halves for part in half], float)


def _side(markable_entities: Array, cell_entities: Array) -> _Side:
    sizes = np.bincount(markable_entities[markable_entities != NO_ROW])
    return _Side(sizes, cell_entities, sizes[cell_entities])


def _pairs(sizes: Array) -> Array:
    return sizes * (sizes - 1) / 2


def _best_total(key: _Side, response: _Side, similarities: Array) -> float:
    return float(similarities[best_cells(key.entities, response.entities, similarities)].sum())


def _weighted_numerators(
    side: _Side, shared: Array, lea_links: Array, successes: Array
) -> dict[str, float]:
    sizes = side.cell_sizes
    return {
        "bcub": (shared * shared / sizes).sum(),
        "lea": (sizes * lea_links / np.maximum(_pairs(sizes), 1)).sum(),
        "sr": (successes / np.maximum(sizes - 1, 1)).sum(),
    }


def _denominators(sizes: Array) -> dict[str, float]:
    markables, entities, links = sizes.sum(), np.count_nonzero(sizes), _pairs(sizes).sum()
    return {
        **dict.fromkeys(("md", "bcub", "ceafm", "lea", "sr"), markables),
        "muc": markables - entities,
        "ceafe": entities,
        "links": links,
        "non_links": float(_pairs(markables) - links),
    }


def score(counts: Counts, metric: str) -> Score:
    """One of METRICS, in percent."""
    if metric == "conll":
        return _mean([score(counts, name) for name in CONLL_METRICS])
    if metric == "blanc":
        # As in the reference scorer, a kind of link that the key lacks is left out.
        kinds = [name for name in ("links", "non_links") if counts[4 * RATIOS.index(name) + 1]]
        return _mean([score(counts, name) for name in kinds])
    start = 4 * RATIOS.index(metric)
    found, in_key, right, in_response = counts[start : start + 4].tolist()
    recall = 100 * found / in_key if in_key else 0.0
    precision = 100 * right / in_response if in_response else 0.0
    return Score(recall, precision, 2 * recall * precision / (recall + precision or 1))


def _mean(scores: list[Score]) -> Score:
    if not scores:
        return Score(0.0, 0.0, 0.0)
    return Score(*(sum(values) / len(scores) for values in zip(*scores, strict=True)))
