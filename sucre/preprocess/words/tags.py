"""Tag maps: from a corpus's part-of-speech, morphology and named-entity tags to word features."""

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any, TypeAlias

from sucre.corpus.columns import WORD_SLOTS
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, missing
from sucre.preprocess import resources

Features: TypeAlias = dict[str, Any]
"""Values of word columns, such as {"pos": "N", "number": "plural"}."""
Values: TypeAlias = tuple[Any, ...]
"""One word's LEXICAL_FEATURES, in their order."""

UNIVERSAL = "upos"
TAG_FEATURES = ("pos", "gender", "number", "type", "person", "case")
LEXICAL_FEATURES = (*TAG_FEATURES, "natural_gender", "semantic_class")
"""What a lexicon can say of a word."""
FEATURE_SCHEMA: dict[str, Any] = {
    **{column.name: column.values or str for column in WORD_SLOTS},
    "person": (0, 1, 2, 3, 4),
}


class Tagset:
    """One file of data/tagsets: a map from tags and morphological features to word features."""

    def __init__(self, file: Path) -> None:
        source = resources.read(file)
        resources.check_keys(file, source, dict.fromkeys(("tags", "patterns", "features"), dict))
        schema = {name: FEATURE_SCHEMA[name] for name in TAG_FEATURES}
        for section, table in source.items():
            for effect in table.values():
                extra = {"on": [str]} if section == "features" else {}
                resources.check_keys(file, effect, schema | extra)
        self._tags: dict[str, Features] = source.get("tags", {})
        self._features: dict[str, Features] = source.get("features", {})
        try:
            self._patterns = [(re.compile(p), e) for p, e in source.get("patterns", {}).items()]
        except re.error as error:
            raise SucreError(f"{file}: {error.pattern!r} is no pattern: {error}") from None

    def translate(self, tag: str | None) -> Features:
        """The tag's features, or none at all if it gets no part of speech."""
        features = dict(self._tags.get(tag or "", {}))
        for pattern, effect in self._patterns:
            if tag and pattern.search(tag):
                features.update(effect)
        return features if "pos" in features else {}

    def refine(self, features: Features, given: set[str]) -> None:
        """Update `features` in place from morphological features such as "Number=Sing"."""
        for pair, effect in self._features.items():
            if pair in given and ("on" not in effect or features.get("pos") in effect["on"]):
                features.update(effect)


@resources.cached
def tagset(name: str) -> Tagset:
    return _read(resources.path("tagsets", name))


_read = cache(Tagset)


def recognize_tagset(xpos: Array) -> str | None:
    """The tag set that covers the most of these words, if it covers over half."""
    counts = Counter(xpos[~missing(xpos)].tolist())
    if not counts:
        return None
    known = {name: _coverage(tagset(name), counts) for name in resources.names("tagsets")}
    best = max(known, key=known.__getitem__)
    return best if 2 * known[best] > counts.total() else None


def _coverage(candidate: Tagset, counts: Counter[str]) -> int:
    return sum(count for tag, count in counts.items() if _covers(candidate, tag))


@lru_cache(maxsize=1 << 14)
def _covers(candidate: Tagset, tag: str) -> bool:
    return bool(candidate.translate(tag))


def tagset_name(words: Table) -> str:
    """The tag set that the word features come from: "none" with no tags, "unknown" with no map."""
    if not missing(words["upos"]).all():
        return UNIVERSAL
    if missing(words["xpos"]).all():
        return "none"
    return recognize_tagset(words["xpos"]) or "unknown"


def tag_features(words: Table) -> list[Values]:
    """Each word's LEXICAL_FEATURES, from `upos`, or else `xpos`, and from `feats`."""
    name = recognize_tagset(words["xpos"]) if missing(words["upos"]).any() else None
    universal, own = tagset(UNIVERSAL), tagset(name) if name else None
    tags = (words[column].tolist() for column in ("upos", "xpos", "feats"))
    return list(map(_translate, *tags, repeat(universal), repeat(own)))


@lru_cache(maxsize=1 << 14)
def _translate(
    upos: str | None, xpos: str | None, feats: str | None, universal: Tagset, own: Tagset | None
) -> Values:
    features = universal.translate(upos)
    given = set((feats or "").split("|"))
    if not features and own:
        features = own.translate(xpos)
        own.refine(features, given)
    universal.refine(features, given)
    return tuple(map(features.get, LEXICAL_FEATURES))


@resources.cached
def entity_classes() -> dict[str, str]:
    """The semantic class of each named-entity type, which is in capitals: "PER" is a person."""
    by_class = resources.load("entities", "classes")
    return {entity_type: name for name, types in by_class.items() for entity_type in types}
