"""The test-bed for a system that cannot be run again: only its responses are known."""

from collections.abc import Iterable, Sequence

import numpy as np

from sucre.analysis.testbed.counts import (
    StageCounts,
    count_detected,
    count_on_gold,
    relink,
    summarise,
    true_entities,
)
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import nearest_coreferent
from sucre.evaluation.matching import match_markables
from sucre.evaluation.scoring import Settings, count
from sucre.preprocess.heads import fill_heads
from sucre.preprocess.prepare import prepare

Pairs = Sequence[tuple[Document, Document]]

_UNOBSERVED = dict.fromkeys(("preprocessing", "heads", "window"), "a response does not show it")


def with_response_heads(key: Document, response: Document) -> Document:
    """Heads that the file does not give come from its syntax, or else from the key's."""
    if response.words["deprel"].astype(bool).any() or len(key.words) != len(response.words):
        return prepare(response, key.features["language"])
    headed = key.with_markables(response.markables)
    fill_heads(headed)
    return headed


def with_extra_markables(pairs: Iterable[tuple[Document, Document]]) -> str | None:
    """The name of the first response with a markable that is not the key's."""
    for key, response in pairs:
        if len(match_markables(key, response, "exact")[0]) < len(response.markables):
            return key.name
    return None


def measure_responses(pairs: Pairs, on_gold: Pairs | None, settings: Settings) -> Testbed:
    """Each pair is a key and a response. `on_gold` has the responses to the key's markables."""
    documents, notes = [_count_links(*pair, settings) for pair in pairs], dict(_UNOBSERVED)
    complete = all(len(key.markables) == len(response.markables) for key, response in pairs)
    if on_gold is None and complete and not with_extra_markables(pairs):
        notes["detection"] = "the response has the gold markables"
        for counts, pair in zip(documents, pairs, strict=True):
            counts |= count_on_gold(*pair, settings)
        return summarise(documents, settings, notes)
    for counts, (key, response) in zip(documents, pairs, strict=True):
        counts |= count_detected(key, response, response)
    if on_gold is None:
        notes["detection"] = "it needs the system's output on gold markables, as --gold-response"
    for counts, pair in zip(documents, on_gold or (), strict=False):
        counts |= count_on_gold(*pair, settings)
        counts["detection"] = counts["gold"]
    return summarise(documents, settings, notes)


def _count_links(key: Document, response: Document, settings: Settings) -> StageCounts:
    true = true_entities(key, response, settings.match)
    labels = relink(response.entity_numbers(), true != NO_ROW, nearest_coreferent(true))
    perfect = response.markables.with_columns(entity=np.asarray(labels, dtype=object))
    return {
        "chain": count(key, response, settings),
        "links": count(key, response.with_markables(perfect), settings),
    }
