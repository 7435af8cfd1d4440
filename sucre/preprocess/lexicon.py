"""A language's pronouns, function words, titles and nouns of known class."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sucre.preprocess import resources
from sucre.preprocess.tags import Features


@dataclass(frozen=True)
class Lexicon:
    """Words are lower-cased. The default is the lexicon of an unknown language."""

    words: dict[str, Features] = field(default_factory=dict)
    titles: dict[str, str | None] = field(default_factory=dict)
    """Each title, without its full stop, and the natural gender that it shows."""
    possessive_before_nouns: frozenset[str] = frozenset()
    name_connectors: frozenset[str] = frozenset()
    capitals_mark_names: bool = False


@cache
def lexicon_for(language: str | None) -> Lexicon:
    """The lexicon for a code such as "en" or "en-GB"; an empty one if none is shipped."""
    code = re.split("[-_]", (language or "").strip().lower())[0]
    if code not in resources.names("lexicons"):
        return Lexicon()
    source = resources.load("lexicons", code)
    return Lexicon(
        words=dict(_entries(source)),
        titles={
            title: group.get("natural_gender")
            for group in source.get("titles", [])
            for title in group["words"].split()
        },
        possessive_before_nouns=frozenset(source.get("possessive_before_nouns", [])),
        name_connectors=frozenset(source.get("name_connectors", [])),
        capitals_mark_names=source.get("capitals_mark_names", False),
    )


def _entries(source: dict[str, Any]) -> Iterator[tuple[str, Features]]:
    for word, features in _words(source.get("nouns", [])):
        noun = {"pos": "N", "type": "common", "number": "singular", **features}
        yield word, noun
        if "number" not in features and (plural := _plural(word, source.get("plurals", {}))):
            yield plural, {**noun, "number": "plural"}
    yield from _words(source.get("other_words", []))
    for word, features in _words(source.get("pronouns", [])):
        yield word, {"pos": "PRON", **features}


def _words(groups: list[Features]) -> Iterator[tuple[str, Features]]:
    for group in groups:
        features = {name: value for name, value in group.items() if name != "words"}
        for word in group["words"].split():
            yield word, features


def _plural(noun: str, endings: dict[str, str]) -> str | None:
    ending = max(filter(noun.endswith, endings), key=len, default=None)
    return None if ending is None else noun.removesuffix(ending) + endings[ending]
