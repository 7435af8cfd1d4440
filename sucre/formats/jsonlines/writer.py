"""Write JSON Lines with e2e-coref's keys, and the other keys that a document was read with."""

import json
from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise
from typing import Any, TextIO

from sucre.corpus.document import Document
from sucre.corpus.renumbering import without_restored_zeros
from sucre.formats.brackets import describe_markable
from sucre.formats.jsonlines.layout import PLACE, JsonLayout, dumps, speaker_name
from sucre.formats.jsonlines.offsets import offset_values
from sucre.formats.round_trip import ReportLoss, stored_layout
from sucre.formats.text.results import result_record

_RESULT_KEYS = ("entities", "replacements", "resolved")
"""Those of `result_record`, which quote the text."""


def write_jsonlines(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    for document in documents:
        stored = stored_layout(document, "jsonlines")
        layout = JsonLayout.loads(stored) if stored else JsonLayout()
        # A restored zero is no word of the text, so only `entities` has it.
        values = _values(without_restored_zeros(document), layout, bool(stored), report_loss)
        if "text" in values and document.features.get("response"):
            values |= result_record(document)
        texts = layout.keys | {key: dumps(value) for key, value in values.items()}
        if texts.get("text", "") is None:  # an edit has parted the words from their text
            texts |= dict.fromkeys(_RESULT_KEYS)
        pairs = (f"{dumps(key)}: {text}" for key, text in texts.items() if text is not None)
        out.write("{" + ", ".join(pairs) + "}\n")


def _values(
    document: Document, layout: JsonLayout, native: bool, report_loss: ReportLoss
) -> dict[str, Any]:
    """The keys whose values come from the tables. `native`: it was read from JSON Lines."""
    strings, markables = document.words["string"].tolist(), document.markables
    bounds = pairwise(document.sentence_bounds().tolist())
    values: dict[str, Any] = {
        "doc_key": document.name,
        "sentences": [strings[start:stop] for start, stop in bounds],
    }
    chains = _chains(document, native, report_loss)
    if chains or layout.clusters in layout.keys:
        spans = list(zip(markables["begin"].tolist(), markables["end"].tolist(), strict=True))
        values[layout.clusters] = [[spans[row] for row in rows] for rows in chains]
    if "speakers" in layout.keys or any(document.sentences["speaker"]):
        values["speakers"] = _written_speakers(document, layout.speakers, native)
    return values | offset_values(document, chains)


def _chains(document: Document, native: bool, report_loss: ReportLoss) -> list[list[int]]:
    """Each entity's markables, in the order of the source where it had one."""
    markables = document.markables
    split = {row for row, parts in enumerate(markables["parts"]) if parts}
    for row in sorted(split):
        report_loss(f"{describe_markable(document, row)} is discontinuous")
    kept = ([row for row in rows if row not in split] for rows in document.chains())
    chains = list(filter(None, kept))
    if native:
        entities, places = markables["entity"], markables["attributes"]
        chains.sort(key=lambda rows: _numeric_order(str(entities[rows[0]])))
        for rows in chains:
            rows.sort(key=lambda row: _numeric_order(str(places[row]).removeprefix(PLACE)))
    return chains


def _numeric_order(label: str) -> float:
    return float(label) if label.isdecimal() else float("inf")


def _written_speakers(document: Document, shape: str, native: bool) -> list[Any]:
    """The source's values, except in a sentence whose speaker has been changed."""
    kept, loads = document.words["other_columns"], cache(json.loads)
    nested = []
    bounds = pairwise(document.sentence_bounds().tolist())
    for speaker, (start, stop) in zip(document.sentences["speaker"], bounds, strict=True):
        old = [loads(text or "null") for text in kept[start:stop]] if native else []
        unchanged = old and speaker_name(old[0]) == speaker
        nested.append(old if unchanged else [speaker or "-"] * (stop - start))
    if shape == "sentence":
        return [each[0] if each else "-" for each in nested]
    return list(chain.from_iterable(nested)) if shape == "word" else nested
