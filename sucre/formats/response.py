"""Prepare a system's response for export, by removing what is left of the gold annotation."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import objects
from sucre.formats.conllu.clusters import without_clusters
from sucre.formats.conllu.layout import Layout
from sucre.formats.conllu.lines import ENTITY_LINKS, comment_key, without_items
from sucre.formats.conllu.plus import only_ids
from sucre.formats.jsonlines.layout import JsonLayout
from sucre.formats.round_trip import stored_layout

_GOLD_MISC = (*ENTITY_LINKS, "Discourse=")
_GOLD_COMMENTS = ("meta::salientEntities", "transition")


def as_response(document: Document) -> Document:
    """A copy that exports with the standard `Entity=` header, heads, and new entity ids."""
    markables, words, sentences = document.markables, document.words, document.sentences
    features = document.features | {"response": True}
    if features.get("format") == "conllu":
        own = Layout.of(document)
        features["layout"] = Layout(columns=own.columns).stored() if own.has_identity else None
        # Of a Universal Anaphora row, only the id stays, which says how the words are numbered.
        rows = (only_ids(text) if own.has_identity else None for text in words["other_columns"])
        words = words.with_columns(other_columns=objects(rows))
    elif features.get("format") == "tables":
        features["layout"] = None
    elif layout := stored_layout(document, "jsonlines"):
        features["layout"] = JsonLayout.loads(layout).without_entities().dumps()
    misc = (
        without_items(cell or "", _GOLD_MISC) or None for cell in without_clusters(words["misc"])
    )
    return replace(
        document,
        features=features,
        words=words.with_columns(misc=objects(misc)),
        sentences=sentences.with_columns(
            comments=objects(map(_without_gold_comments, sentences["comments"]))
        ),
        markables=markables.with_columns(
            attributes=np.full(len(markables), None, dtype=object),
            head_given=markables["head"] != NO_ROW,
        ),
    )


def _without_gold_comments(comments: str | None) -> str | None:
    lines = (comments or "").split("\n")
    return "\n".join(line for line in lines if comment_key(line) not in _GOLD_COMMENTS) or None
