"""Lexicons: a language's pronouns, function words, titles and nouns of known semantic class."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.words.tags import FEATURE_SCHEMA, LEXICAL_FEATURES, Features

SHORTEST_STEM = 3
"""The letters that must precede a suffix, so that -ist and -ity do not match "list" and "city"."""

_BOOLEAN_KEYS = ("capitals_mark_names", "lowercase_titles", "grammatical_gender")
_WORD_LIST_KEYS = ("possessive_before_nouns", "name_connectors", "not_surnames")
_GROUP_KEYS = ("other_words", "pronouns", "nouns", "suffixes", "titles")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One file of data/lexicons, with its words lower-cased.

    docs/languages.md describes the fields. The defaults are the lexicon of an unknown language.
    """

    words: dict[str, list[Features]] = field(default_factory=dict)
    """The features of each reading of a word, the default reading first."""
    suffixes: dict[str, Features] = field(default_factory=dict)
    titles: dict[str, str | None] = field(default_factory=dict)
    """Each title, without its full stop, and the natural gender that it shows."""
    name_locales: tuple[str, ...] = ()
    possessive_before_nouns: frozenset[str] = frozenset()
    name_connectors: frozenset[str] = frozenset()
    not_surnames: frozenset[str] = frozenset()
    capitals_mark_names: bool = False
    lowercase_titles: bool = False
    grammatical_gender: bool = False

    @cached_property
    def telling_words(self) -> frozenset[str]:
        """The words of which it knows more than the part of speech, which a tag also gives."""
        return frozenset(word for word, each in self.words.items() if max(map(len, each)) > 1)

    def by_suffix(self, noun: str) -> Features:
        """The features that the noun's longest known suffix gives."""
        fitting = filter(noun[SHORTEST_STEM:].endswith, self.suffixes)
        return self.suffixes.get(max(fitting, key=len, default=""), {})


_UNKNOWN = Lexicon()


def language_code(language: str | None) -> str:
    """The language without its region: "en" for "en-GB"."""
    return re.split("[-_]", (language or "").strip().lower())[0]


@resources.cached
def lexicon_for(language: str | None) -> Lexicon:
    """The lexicon for a code such as "en" or "en-GB"; an empty one if there is none."""
    code = language_code(language)
    if code not in resources.names("lexicons"):
        return _UNKNOWN
    return _read(resources.path("lexicons", code))


@cache
def _read(file: Path) -> Lexicon:
    source = resources.read(file)
    _validate(file, source)
    words: dict[str, list[Features]] = {}
    for word, reading in _readings(source):
        words.setdefault(word, []).append(reading)
    settings: dict[str, Any] = {name: source.get(name, False) for name in _BOOLEAN_KEYS}
    settings |= {name: frozenset(map(str.lower, source.get(name, []))) for name in _WORD_LIST_KEYS}
    return Lexicon(
        words=words,
        suffixes=dict(_nouns(source, "suffixes")),
        titles={
            title.rstrip("."): features.get("natural_gender")
            for title, features in _words(source.get("titles", []))
        },
        name_locales=tuple(source.get("name_locales", [])),
        **settings,
    )


def _validate(file: Path, source: dict[str, Any]) -> None:
    schema: dict[str, Any] = {"plurals": dict, **dict.fromkeys(_BOOLEAN_KEYS, bool)}
    schema |= {name: [str] for name in (*_WORD_LIST_KEYS, "name_locales")}
    resources.check_keys(file, source, schema | {name: [dict] for name in _GROUP_KEYS})
    plurals = source.get("plurals", {})
    resources.check_keys(file, plurals, dict.fromkeys(plurals, str))
    schema = {"words": str, "overrules_tags": bool, "capitalized": bool}
    schema |= {name: FEATURE_SCHEMA[name] for name in LEXICAL_FEATURES}
    for name in _GROUP_KEYS:
        for group in source.get(name, []):
            resources.check_keys(file, group, schema)
            for needed in ("words", "pos") if name == "other_words" else ("words",):
                if needed not in group:
                    raise SucreError(f"{file}: a group of {name} has no '{needed}'; add it")


def _readings(source: dict[str, Any]) -> Iterator[tuple[str, Features]]:
    yield from _words(source.get("other_words", []))
    for word, features in _words(source.get("pronouns", [])):
        yield word, {"pos": "PRON", **features}
    yield from _nouns(source, "nouns")


def _nouns(source: dict[str, Any], kind: str) -> Iterator[tuple[str, Features]]:
    """The nouns as listed, and then the plurals that the rules give."""
    listed = list(_words(source.get(kind, [])))
    noun = {"pos": "N", "type": "common", "number": "singular"}
    for word, features in listed:
        yield word, noun | features
    for word, features in listed:
        if "number" not in features and (plural := _plural(word, source.get("plurals", {}))):
            yield plural, noun | features | {"number": "plural"}


def _words(groups: Iterable[Features]) -> Iterator[tuple[str, Features]]:
    for group in groups:
        features = {name: value for name, value in group.items() if name != "words"}
        for word in group["words"].lower().split():
            yield word, features


def _plural(noun: str, endings: dict[str, str]) -> str | None:
    ending = max(filter(noun.endswith, endings), key=len, default=None)
    return None if ending is None else noun.removesuffix(ending) + endings[ending]
