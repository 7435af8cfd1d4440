"""A run's document, with nothing left in it of the gold annotation."""

from dataclasses import replace

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import objects
from sucre.formats.conllu.lines import comment_key
from sucre.formats.jsonlines import JsonLayout

GOLD_MISC = ("Bridge=", "SplitAnte=", "Split=", "Discourse=")
GOLD_COMMENTS = ("meta::salientEntities", "transition")


def as_response(document: Document) -> Document:
    """A copy to export, with the standard `Entity=` header, heads, and new entity ids."""
    markables, words, sentences = document.markables, document.words, document.sentences
    features = dict(document.features)
    if features.get("format") == "conllu":
        features["layout"] = None
        words = words.with_columns(other_columns=np.full(len(words), None, dtype=object))
    elif features.get("format") == "tables":
        features["layout"] = None
    elif features.get("format") == "jsonlines" and features.get("layout"):
        features["layout"] = JsonLayout.loads(features["layout"]).without_entities().dumps()
    return replace(
        document,
        features=features,
        words=words.with_columns(misc=objects(map(_plain_misc, words["misc"]))),
        sentences=sentences.with_columns(
            comments=objects(map(_plain_comments, sentences["comments"]))
        ),
        markables=markables.with_columns(
            attributes=np.full(len(markables), None, dtype=object),
            head_given=markables["head"] != NO_ROW,
        ),
    )


def _plain_misc(misc: str | None) -> str | None:
    items = (misc or "").split("|")
    return "|".join(item for item in items if not item.startswith(GOLD_MISC)) or None


def _plain_comments(comments: str | None) -> str | None:
    lines = (comments or "").split("\n")
    return "\n".join(line for line in lines if comment_key(line) not in GOLD_COMMENTS) or None
