"""What a JSON Lines document had that the tables do not hold."""

import json
from dataclasses import asdict, dataclass, field

from sucre.corpus.errors import SucreError
from sucre.formats.conll2012.layout import BLANKS

STANDARD_KEYS = ("doc_key", "sentences", "clusters", "speakers")
PLACE = "place="
"""In a markable's attributes: its place in a cluster that was not in text order."""


@dataclass(frozen=True)
class JsonLayout:
    keys: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(STANDARD_KEYS))
    """In the source's order, each with its JSON text, or None if the tables hold its value."""
    clusters: str = "clusters"
    """The key of the entities."""
    speakers: str = "nested"
    """A list for each sentence, or one flat list by `word` or by `sentence`."""

    def dumps(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def loads(cls, text: str) -> "JsonLayout":
        try:
            return cls(**json.loads(text))
        except (ValueError, TypeError):
            raise SucreError(f"'{text[:60]}' is not a jsonlines layout; set it to NULL") from None

    def without_entities(self) -> "JsonLayout":
        """With none of the keys that hold someone else's entities."""
        stale = ("predicted_clusters", "chains")
        keys = {key: text for key, text in self.keys.items() if key not in stale}
        return JsonLayout(keys | {"clusters": None}, "clusters", self.speakers)


def speaker_name(value: object) -> str | None:
    return None if value is None or value in BLANKS else str(value)
