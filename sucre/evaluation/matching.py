"""One-to-one pairing of key and response markables, with the meanings of CorefUD's scorer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias

import numpy as np

from sucre.corpus.choices import Match
from sucre.corpus.document import NO_ROW, Document, Span
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, expand_ranges, integers, objects
from sucre.corpus.zeros import empty_nodes
from sucre.evaluation.alignment import word_places
from sucre.evaluation.assignment import best_cells

Spans: TypeAlias = tuple[Span, ...]
Candidate: TypeAlias = tuple[int, int, float]
"""A key markable, a response markable, and how well they agree."""
Overlap: TypeAlias = Callable[[Table, Table, Array, Array], Array]

RELATION_WEIGHT = 10  # of a zero's governor with its relation, against the governor alone
_TIE_BREAK = 1e-9
_DENSE_CELLS = 4_000_000


class Zero(NamedTuple):
    """The place in the syntax of a markable headed by an empty node."""

    sentence: int
    """The count of real words before it."""
    dependencies: frozenset[str]
    governors: frozenset[str]


def match_markables(key: Document, response: Document, match: Match) -> tuple[Array, Array]:
    """The paired rows of the key's markables and of the response's, in the key's order."""
    return pair_located(*locate(key, response, match), match)


def matched_rows(key: Document, response: Document, match: Match) -> Array:
    """For each markable of the response, the row of the key's that it matches, or NO_ROW."""
    key_rows, response_rows = match_markables(key, response, match)
    rows = np.full(len(response.markables), NO_ROW)
    rows[response_rows] = key_rows
    return rows


def locate(key: Document, response: Document, match: Match) -> tuple[Table, Table]:
    """Both sides' markables as tables of `spans`, `head` and `zero`, with words numbered alike."""
    if match != "exact":
        require_heads(key, "key", f"{match} matching")
    if match == "head":
        require_heads(response, "response", "head matching")
    key_places, response_places = word_places(key, response)
    return _locate(key, key_places), _locate(response, response_places)


def known_heads(document: Document) -> Array:
    """Each markable's head, which for one word is that word."""
    markables = document.markables
    return np.where(markables["begin"] == markables["end"], markables["begin"], markables["head"])


def require_heads(document: Document, side: str, purpose: str) -> None:
    headless = np.flatnonzero(known_heads(document) == NO_ROW)
    if len(headless):
        raise SucreError(
            f"{purpose} needs heads, but '{document.text(headless[0])}' in the {side}'s document "
            f"'{document.name}' has none: give heads or syntax, or use --match exact --mode full"
        )


def _locate(document: Document, places: Array) -> Table:
    markables, heads = document.markables, known_heads(document)
    begins, ends = places[markables["begin"]], places[markables["end"]]
    spans = objects((span,) for span in zip(begins.tolist(), ends.tolist(), strict=True))
    has_gaps = ends - begins != markables["end"] - markables["begin"]
    for row in np.flatnonzero(has_gaps | markables["parts"].astype(bool)).tolist():
        spans[row] = _runs(places[document.word_indices(row)].tolist())
    columns = {
        "spans": spans,
        "head": np.where(heads == NO_ROW, NO_ROW, places[heads]),
        "zero": _zeros(document, heads),
    }
    return Table(len(markables), columns)


def _runs(places: list[int]) -> Spans:
    inside = set(places)
    begins = sorted(place for place in inside if place - 1 not in inside)
    ends = sorted(place for place in inside if place + 1 not in inside)
    return tuple(zip(begins, ends, strict=True))


def _zeros(document: Document, heads: Array) -> Array:
    zeros = np.full(len(heads), None, dtype=object)
    empty = empty_nodes(document.words)
    sentences, deps = document.words["sentence"], document.words["deps"]
    starts = np.searchsorted(sentences[~empty], np.arange(len(document.sentences)))
    for row in np.flatnonzero((heads != NO_ROW) & empty[heads]):
        dependencies = frozenset((deps[heads[row]] or "_").split("|")) - {"_"}
        governors = frozenset(each.partition(":")[0] for each in dependencies)
        zeros[row] = Zero(int(starts[sentences[heads[row]]]), dependencies, governors)
    return zeros


def identities(located: Table, match: Match) -> list[Hashable]:
    """What makes two markables the same one: their words, and under head matching their head."""
    if match == "head":
        return list(zip(located["spans"], located["head"].tolist(), strict=True))
    return list(located["spans"])


def pair_located(key: Table, response: Table, match: Match) -> tuple[Array, Array]:
    """Pair zeros by their dependencies, then identical markables, then the rest as allowed."""
    partners = np.full(len(key), NO_ROW)
    free = np.ones(len(response), dtype=bool)
    for stage in (_pair_zeros, _pair_identical, _pair_inexact):
        key_rows, response_rows = np.flatnonzero(partners == NO_ROW), np.flatnonzero(free)
        keys, responses = stage(key.take(key_rows), response.take(response_rows), match)
        partners[key_rows[keys]] = response_rows[responses]
        free[response_rows[responses]] = False
    paired = np.flatnonzero(partners != NO_ROW)
    return paired, partners[paired]


def with_zeros_moved(key: Table, response: Table) -> Table:
    """The response, with each zero at the place of the key's that it pairs with."""
    key_rows, rows = _pair_zeros(key, response, "head")
    moved = response.with_columns(head=response["head"].copy(), spans=response["spans"].copy())
    for name in ("head", "spans"):
        moved[name][rows] = key[name][key_rows]
    return moved


def _pair_identical(key: Table, response: Table, match: Match) -> tuple[Array, Array]:
    waiting = defaultdict(list)
    for row, identity in reversed(list(enumerate(identities(response, match)))):
        waiting[identity].append(row)
    partners = integers(
        rows.pop() if (rows := waiting.get(identity)) else NO_ROW
        for identity in identities(key, match)
    )
    paired = np.flatnonzero(partners != NO_ROW)
    return paired, partners[paired]


def _pair_zeros(key: Table, response: Table, match: Match) -> tuple[Array, Array]:
    by_governor = defaultdict(list)
    for row in np.flatnonzero(response["zero"].astype(bool)).tolist():
        zero = response["zero"][row]
        for governor in zero.governors:
            by_governor[zero.sentence, governor].append(row)
    candidates = []
    for row in np.flatnonzero(key["zero"].astype(bool)).tolist():
        zero = key["zero"][row]
        for other in {each for by in zero.governors for each in by_governor[zero.sentence, by]}:
            candidates.append((row, other, _agreement(zero, response["zero"][other])))
    if not candidates:
        return integers(()), integers(())
    pairs = dict(np.transpose(_best_zeros(candidates, key, response)).tolist())
    # CorefUD's scorer reads a pair in both directions, so two zeros can only trade places.
    keys, responses = identities(key, match), identities(response, match)
    taken = set(pairs.values())
    free_keys = {identity: row for row, identity in enumerate(keys) if row not in pairs}
    free = {identity: row for row, identity in enumerate(responses) if row not in taken}
    for row, other in list(pairs.items()):
        if responses[other] in free_keys and keys[row] in free:
            pairs[free_keys.pop(responses[other])] = free.pop(keys[row])
    return integers(pairs), integers(pairs.values())


def _best_zeros(candidates: list[Candidate], key: Table, response: Table) -> tuple[Array, Array]:
    """Zeros often tie, and only the same solver on the same matrix decides as CorefUD's does."""
    rows, others = _zeros_in_order(key), _zeros_in_order(response)
    if len(rows) * len(others) > _DENSE_CELLS:
        return _best_pairs(candidates, key, response)
    from scipy.optimize import linear_sum_assignment

    agreement = np.zeros((len(rows), len(others)))
    for row, other, weight in candidates:
        agreement[rows[row], others[other]] = weight
    keys, responses = linear_sum_assignment(agreement, maximize=True)
    agree = agreement[keys, responses] > 0
    return integers(rows)[keys[agree]], integers(others)[responses[agree]]


def _zeros_in_order(markables: Table) -> dict[int, int]:
    """Each zero's row, and its rank by first and then last word."""
    spans, rows = (
        markables["spans"].tolist(),
        np.flatnonzero(markables["zero"].astype(bool)).tolist(),
    )
    rows.sort(key=lambda row: (spans[row][0][0], spans[row][-1][1], _length(spans[row])))
    return {row: rank for rank, row in enumerate(rows)}


def _agreement(key: Zero, response: Zero) -> float:
    labelled = _dice(key.dependencies, response.dependencies)
    return RELATION_WEIGHT * labelled + _dice(key.governors, response.governors)


def _dice(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))


def _pair_inexact(key: Table, response: Table, match: Match) -> tuple[Array, Array]:
    """Pair so as to cover the greatest share of the keys' words."""
    candidates = []
    for row, other in zip(
        *(rows.tolist() for rows in _around_heads(key, response, match)), strict=True
    ):
        wanted, given, head = key["spans"][row], response["spans"][other], int(key["head"][row])
        shared = _shared(wanted, given)
        if match == "head" or (shared == _length(given) and _shared(given, ((head, head),))):
            candidates.append((row, other, shared / _length(wanted)))
    return _best_pairs(candidates, key, response)


def _around_heads(key: Table, response: Table, match: Match) -> tuple[Array, Array]:
    """The pairs in which the key's head is the response's head, or for `partial`, inside it."""
    if match == "exact":
        return integers(()), integers(())
    firsts = lasts = response["head"]
    if match == "partial":
        firsts = integers(spans[0][0] for spans in response["spans"])
        lasts = integers(spans[-1][1] for spans in response["spans"])
    by_head = np.argsort(key["head"], kind="stable")
    heads = key["head"][by_head]
    responses, found = expand_ranges(
        np.searchsorted(heads, firsts), np.searchsorted(heads, lasts + 1)
    )
    return by_head[found], responses


def overlaps(key: Table, response: Table, key_rows: Array, response_rows: Array) -> Array:
    """Of each pair: the common words over the length of the longer markable."""
    pairs = zip(key["spans"][key_rows], response["spans"][response_rows], strict=True)
    shares = (1 if a == b else _shared(a, b) / max(_length(a), _length(b)) for a, b in pairs)
    return np.fromiter(shares, dtype=np.float64)


def pair_by_overlap(
    key: Table, response: Table, overlap: Overlap = overlaps
) -> tuple[Array, Array]:
    """Pair markables that have the same head, greedily, the largest overlap first."""
    rows, others = _around_heads(key, response, "head")
    order = np.argsort(-overlap(key, response, rows, others), kind="stable")
    partners, taken = np.full(len(key), NO_ROW), set()
    for row, other in zip(rows[order].tolist(), others[order].tolist(), strict=True):
        if partners[row] == NO_ROW and other not in taken:
            partners[row] = other
            taken.add(other)
    paired = np.flatnonzero(partners != NO_ROW)
    return paired, partners[paired]


def complete_by_head(
    key: Table, response: Table, paired: tuple[Array, Array], overlap: Overlap = overlaps
) -> Array:
    """Each response markable's key row or NO_ROW: as already `paired`, or else by its head."""
    found = np.full(len(response), NO_ROW)
    found[paired[1]] = paired[0]
    free_keys, free = np.setdiff1d(np.arange(len(key)), paired[0]), np.flatnonzero(found == NO_ROW)
    key_rows, rows = pair_by_overlap(key.take(free_keys), response.take(free), overlap)
    found[free[rows]] = free_keys[key_rows]
    return found


def _length(spans: Spans) -> int:
    return sum(end - begin + 1 for begin, end in spans)


def _shared(first: Spans, second: Spans) -> int:
    return sum(
        max(0, min(end, other_end) - max(begin, other_begin) + 1)
        for begin, end in first
        for other_begin, other_end in second
    )


def _best_pairs(candidates: list[Candidate], key: Table, response: Table) -> tuple[Array, Array]:
    """Of equally good markables, the one that begins first wins, then the one that ends first."""
    candidates.sort(key=lambda pair: (key["spans"][pair[0]], pair[0], response["spans"][pair[1]]))
    of_key, of_response, weights = Counter[int](), Counter[int](), []
    for row, other, weight in candidates:
        of_key[row] += 1
        of_response[other] += 1
        weights.append(weight + _TIE_BREAK / (of_key[row] * of_response[other]))
    keys = integers(pair[0] for pair in candidates)
    responses = integers(pair[1] for pair in candidates)
    cells = best_cells(keys, responses, np.array(weights))
    return keys[cells], responses[cells]
