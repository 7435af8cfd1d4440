"""From a corpus's own tags to the word features that every language shares."""

from functools import lru_cache
from typing import Any, TypeAlias

from sucre.corpus.table import Array, Table, objects
from sucre.preprocess import resources
from sucre.preprocess.arrays import distinct, missing

Features: TypeAlias = dict[str, Any]

UNIVERSAL = "upos"
TAG_FEATURES = ("pos", "gender", "number", "type", "person", "case")


def recognize_tagset(xpos: Array) -> str | None:
    """The shipped tag set that knows the most of these tags, if it knows over half."""
    tags = xpos[~missing(xpos)].tolist()
    known = {
        name: sum(map(resources.load("tagsets", name)["tags"].__contains__, tags))
        for name in resources.names("tagsets")
    }
    best = max(known, key=known.__getitem__)
    return best if 2 * known[best] > len(tags) else None


def tagset_name(words: Table) -> str:
    """The tag set that the word features come from: "none" with no tags, "unknown" with no map."""
    if not missing(words["upos"]).all():
        return UNIVERSAL
    if missing(words["xpos"]).all():
        return "none"
    return recognize_tagset(words["xpos"]) or "unknown"


def tag_features(words: Table) -> dict[str, Array]:
    """A column for each of TAG_FEATURES."""
    tagset = recognize_tagset(words["xpos"]) if missing(words["upos"]).any() else None
    combinations, codes = distinct(zip(words["upos"], words["xpos"], words["feats"], strict=True))
    found = [_translate(*combination, tagset) for combination in combinations]
    return {name: objects([each.get(name) for each in found])[codes] for name in TAG_FEATURES}


@lru_cache(maxsize=1 << 14)
def _translate(
    upos: str | None, xpos: str | None, feats: str | None, tagset: str | None
) -> Features:
    universal = resources.load("tagsets", UNIVERSAL)
    features = dict(universal["tags"].get(upos, {}))
    if not features and tagset:
        features.update(resources.load("tagsets", tagset)["tags"].get(xpos, {}))
    given = set((feats or "").split("|"))
    for pair, effect in universal["features"].items():
        if pair in given and ("on" not in effect or features.get("pos") in effect["on"]):
            features.update(effect)
    return features
