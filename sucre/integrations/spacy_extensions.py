"""`doc._.sucre`, `span._.sucre_mention` and `span._.sucre_entity`: the component's result.

It is kept in `doc.user_data` as one JSON string, which every serializer of Docs can carry.
"""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from sucre.api.results import Entity, Mention, Resolved

_KEY = "sucre"

_ByHead: TypeAlias = "dict[int, list[tuple[Mention, Entity]]]"


def store_result(doc: Doc, record: dict[str, Any]) -> None:
    doc.user_data[_KEY] = json.dumps(record)


def span_of(doc: Doc, start: int, end: int) -> Span | None:
    """Whole tokens, since a tokenizer may leave a mark on a word: `b>Ann</b`."""
    return doc.char_span(start, end, alignment_mode="expand")


@lru_cache(maxsize=2)
def _parsed(stored: str) -> "tuple[Resolved, _ByHead]":
    """Kept for the latest Docs, so that a loop over a book's spans reads its result once."""
    from sucre.api.results import Resolved

    result = Resolved.from_dict(json.loads(stored))
    by_head: _ByHead = {}
    for entity in result.entities:
        for mention in entity.mentions:
            by_head.setdefault(mention.head_start, []).append((mention, entity))
    return result, by_head


def _result(doc: Doc) -> "Resolved | None":
    """None for a Doc that the component has not seen."""
    return _parsed(doc.user_data[_KEY])[0] if _KEY in doc.user_data else None


def _mention_and_entity(span: Span) -> "tuple[Mention, Entity] | tuple[None, None]":
    """The mention with just these tokens."""
    by_head = _parsed(span.doc.user_data[_KEY])[1] if _KEY in span.doc.user_data else {}
    for start in range(span.start_char, span.end_char):
        for mention, entity in by_head.get(start, ()):
            own = span_of(span.doc, mention.start, mention.end)
            if own is not None and (own.start, own.end) == (span.start, span.end):
                return mention, entity
    return None, None


# Named functions, as spaCy pickles the getters for its other processes.
def _mention(span: Span) -> "Mention | None":
    return _mention_and_entity(span)[0]


def _entity(span: Span) -> "Entity | None":
    return _mention_and_entity(span)[1]


Doc.set_extension("sucre", getter=_result, force=True)
Span.set_extension("sucre_mention", getter=_mention, force=True)
Span.set_extension("sucre_entity", getter=_entity, force=True)
