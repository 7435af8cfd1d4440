"""A response as plain data: its entities with their mentions, its replacements, the new text."""

from typing import Any

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.formats.text.phrases import Phrases
from sucre.formats.text.representatives import describe_entity
from sucre.formats.text.resolved import find_replacements, with_replacements

_DIGITS = 4


def result_record(document: Document) -> dict[str, Any]:
    """`entities`, `replacements` and `resolved`, as docs/entities.md describes them."""
    phrases, confidences = Phrases(document), _mention_confidences(document)
    chains = [chain for chain in document.chains() if len(chain) > 1]
    entities = [
        {
            "representative": entity.representative,
            "semantic_class": entity.semantic_class,
            "source": entity.markables.index(entity.source),
            "mentions": [_mention(phrases, row, confidences[row]) for row in entity.markables],
        }
        for entity in (describe_entity(phrases, chain) for chain in chains)
    ]
    numbers = {row: number for number, chain in enumerate(chains) for row in chain}
    text, found = phrases.aligned.text, find_replacements(phrases)
    replacements = [
        {
            "start": each.start,
            "end": each.stop,
            "text": each.text,
            "original": text[each.start : each.stop],
            "entity": numbers[each.markable],
            "confidence": round(each.confidence, _DIGITS),
        }
        for each in found
    ]
    resolved = with_replacements(text, found)
    return {"entities": entities, "replacements": replacements, "resolved": resolved}


def _mention(phrases: Phrases, markable: int, confidence: float) -> dict[str, Any]:
    aligned, (first, last, head) = phrases.aligned, phrases.whole(markable)
    start, end = aligned.begins[first], aligned.ends[last]
    if phrases.empty[head]:
        kind = "zero"
    elif phrases.pos[head] == "PRON":
        kind = "pronoun"
    else:
        kind = "name" if phrases.types[head] == "proper" else "nominal"
    return {
        "text": aligned.text[start:end],
        "start": start,
        "end": end,
        "confidence": round(confidence, _DIGITS),
        "head": aligned.text[aligned.begins[head] : aligned.ends[head]],
        "head_start": aligned.begins[head],
        "kind": kind,
    }


def _mention_confidences(document: Document) -> list[float]:
    """That of its own link; for a first mention, of the best link to it. With no links, 1."""
    markables = document.markables
    if "antecedent" not in markables:
        return [1.0] * len(markables)
    own, linked = markables["link_confidence"], markables["antecedent"] != NO_ROW
    best = np.full(len(markables), np.nan)
    np.fmax.at(best, markables["antecedent"][linked], own[linked])
    return list(map(float, np.where(linked, own, np.nan_to_num(best, nan=1.0))))
