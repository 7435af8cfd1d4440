"""The test-bed's counts for one document, and their sums with bootstrap intervals."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from sucre.analysis.testbed.results import STAGES, Stage, Testbed
from sucre.corpus.choices import Match
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import entities_of
from sucre.corpus.table import Array
from sucre.corpus.zeros import RAREST_ZEROS
from sucre.evaluation.bootstrap import Bootstrap, Difference, Estimate, Statistic
from sucre.evaluation.matching import (
    locate,
    matched_rows,
    overlaps,
    pair_by_overlap,
    pair_located,
    with_zeros_moved,
)
from sucre.evaluation.metrics import RATIOS, Counts, no_counts, score
from sucre.evaluation.scoring import Settings, conll_f1, count, count_paired

StageCounts: TypeAlias = dict[str, Counts]
"""One document's counts, by name: the `chain` as it is, each stage made perfect, and so on."""

_KINDS_OF_MATCHING = ("exact", "head", "overlap")
_LEAST_OVERLAP = 0.5


def _count_by_kind(key: Document, response: Document) -> StageCounts:
    keys, responses = locate(key, response, "head")
    keys["entity"], responses["entity"] = key.entity_numbers(), response.entity_numbers()
    zeros, own_zeros = (each.take(each["zero"].astype(bool)) for each in (keys, responses))
    responses = with_zeros_moved(keys, responses)
    key_rows, rows = pair_by_overlap(keys, responses)
    close = overlaps(keys, responses, key_rows, rows) > _LEAST_OVERLAP
    return {
        "exact": count_paired(keys, responses, *pair_located(keys, responses, "exact")),
        "head": count_paired(keys, responses, key_rows, rows),
        "overlap": count_paired(keys, responses, key_rows[close], rows[close]),
        "zero": count_paired(zeros, own_zeros, *pair_located(zeros, own_zeros, "exact")),
    }


def count_detected(key: Document, detected: Document, response: Document) -> StageCounts:
    """Counts of the detector's markables; for SR1 and zeros, of the response made from them."""
    final = _count_by_kind(key, response)
    return _count_by_kind(key, detected) | {"sr1": final["head"], "zero": final["zero"]}


def count_on_gold(key: Document, response: Document, settings: Settings) -> StageCounts:
    """Counts of a response that was made from the key's markables."""
    return {"sr2": count(key, response, Settings()), "gold": count(key, response, settings)}


def true_entities(key: Document, found: Document, match: Match) -> Array:
    """Each found markable's entity in the key; NO_ROW for a false one."""
    return np.append(key.entity_numbers(), NO_ROW)[matched_rows(key, found, match)]


def relink(entities: Array, true: Array, antecedents: Array) -> Array:
    """New entity labels, after the `true` markables are linked to these antecedents.

    A false markable is the detector's fault, so it stays an error: it follows the nearest true
    markable of the entity that it was in, an earlier one by preference.
    """
    order, places = np.argsort(entities, kind="stable"), np.arange(len(entities))
    starts = np.searchsorted(entities[order], entities[order])
    stops = np.searchsorted(entities[order], entities[order], side="right")
    earlier = np.maximum.accumulate(np.where(true[order], places, NO_ROW))
    later = np.minimum.accumulate(np.where(true[order], places, len(places))[::-1])[::-1]
    leaders = np.empty_like(order)
    leaders[order] = order[np.select([earlier >= starts, later < stops], [earlier, later], starts)]
    return np.asarray(entities_of(np.where(true, antecedents, NO_ROW))[leaders])


def _key_markables(documents: Sequence[Counts]) -> float:
    return float(sum(documents, no_counts()).reshape(-1, 4)[list(RATIOS).index("md"), 1])


def _success_rate(counts: Counts) -> float:
    return score(counts, "sr").recall


def summarise(
    documents: Sequence[StageCounts], settings: Settings, notes: Mapping[str, str], seed: int = 0
) -> Testbed:
    """`notes` says, by stage, why it is absent or how to read it."""
    bootstrap = Bootstrap(len(documents), seed)
    rows = {name: [counts[name] for counts in documents] for name in documents[0]}

    def estimate(name: str, statistic: Statistic) -> Estimate | None:
        return bootstrap.estimate(rows[name], statistic) if name in rows else None

    def difference(name: str, other: str, statistic: Statistic) -> Difference | None:
        measured = name in rows and other in rows
        return bootstrap.difference(rows[name], rows[other], statistic) if measured else None

    def stage(name: str) -> Stage:
        loss = difference(name, "chain", conll_f1)
        return Stage(name, estimate(name, conll_f1), loss, notes.get(name, ""))

    kinds = [kind for kind in _KINDS_OF_MATCHING if kind in rows]
    if kinds and _key_markables(rows["zero"]) > RAREST_ZEROS * _key_markables(rows["exact"]):
        kinds.append("zero")
    return Testbed(
        documents=len(documents),
        settings=settings,
        markables="detected" if kinds else "gold",
        conll=bootstrap.estimate(rows["chain"], conll_f1),
        stages=tuple(stage(name) for name in STAGES if name != "zeros" or name in rows),
        detection={kind: score(sum(rows[kind], no_counts()), "md") for kind in kinds},
        sr2=estimate("sr2", _success_rate),
        sr1=estimate("sr1", _success_rate),
        gap=difference("sr2", "sr1", _success_rate),
        gold_conll=estimate("gold", conll_f1),
    )
