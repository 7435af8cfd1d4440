"""The keys of a JSON document, and the details of them that export must reproduce."""

import json
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from sucre.formats.conll2012.layout import BLANKS
from sucre.formats.round_trip import StoredLayout

STANDARD_KEYS = ("doc_key", "sentences", "clusters", "speakers")
GOLD_KEYS = ("clusters", "mention_clusters")
PREDICTED_KEYS = ("predicted_clusters", "span_clusters", "clusters_token_offsets")
RESTATING_KEYS = (
    *("chains", "clusters_strings", "word_clusters", "head2span", "clusters_char_offsets"),
    *("clusters_token_text", "clusters_char_text", "clusters_text_mentions"),
)
"""They repeat the entities of one of the keys above, as strings, heads or characters."""
PLACE = "place="
"""The attribute that holds a markable's index in a cluster that was not in text order."""

dumps = partial(json.dumps, ensure_ascii=False)


@dataclass(frozen=True)
class JsonLayout(StoredLayout):
    FORMAT = "jsonlines"

    keys: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(STANDARD_KEYS))
    """In the source's order, each with its JSON text, or None if the tables hold its value."""
    clusters: str = "clusters"
    """The key that the entities were read from."""
    speakers: str = "nested"
    """`nested` for a list for each sentence, or else one flat list by `word` or by `sentence`."""

    def without_entities(self) -> "JsonLayout":
        """The layout for a response: without the keys that hold the gold or another's entities."""
        keys = {
            key: text
            for key, text in self.keys.items()
            if key == "clusters" or not holds_entities(key, json.loads(text or "null"))
        }
        return JsonLayout(keys | {"clusters": None}, "clusters", self.speakers)


def is_list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)


def whole_numbers(value: Any) -> Any:
    """A list with 7 for 7.0, as a data frame may have written it. Any other value stays."""
    if not isinstance(value, list):
        return value
    return [int(each) if type(each) is float and each.is_integer() else each for each in value]


def holds_entities(key: str, value: Any) -> bool:
    """Whether the key is known to, or its value looks as if it does."""
    if key in (*GOLD_KEYS, *PREDICTED_KEYS, *RESTATING_KEYS):
        return True
    if isinstance(value, list | dict) and ("cluster" in key.lower() or "coref" in key.lower()):
        return bool(value)
    mentions = list(chain.from_iterable(value)) if is_list_of(value, list) else []
    if "offset" in key.lower():  # each word's characters, which have the same shape
        return False
    return bool(mentions) and all(is_list_of(each, int) and len(each) == 2 for each in mentions)


def speaker_name(value: object) -> str | None:
    return None if value is None or value in BLANKS else str(value)
