"""Gazetteers of given names and surnames, from the files in data/names: one for each locale."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.errors import SucreError, suggest
from sucre.preprocess import resources

_KEYS = ("masculine", "feminine", "family")


class NameLists(NamedTuple):
    """Names are lower-cased."""

    given: dict[str, str | None]
    """The natural gender of each given name; None for one that both men and women bear."""
    family: frozenset[str]


def name_lists(locales: tuple[str, ...]) -> NameLists:
    """The lists of these locales, merged. The first that has a given name decides its gender."""
    known = resources.names("names")
    for locale in locales:
        if locale not in known:
            raise SucreError(
                f"no names for '{locale}' in the lexicon's name_locales; "
                f"{suggest(locale, known, 'Locales')}"
            )
    return _read(tuple(resources.path("names", locale) for locale in locales))


@cache
def _read(files: tuple[Path, ...]) -> NameLists:
    given: dict[str, str | None] = {}
    family: set[str] = set()
    for file in reversed(files):
        source = resources.read(file)
        resources.check_keys(file, source, {key: [str] for key in _KEYS})
        male, female, surnames = (set(map(str.lower, source.get(key, ()))) for key in _KEYS)
        given |= dict.fromkeys(male, "masculine") | dict.fromkeys(female, "feminine")
        given |= dict.fromkeys(male & female)
        family |= surnames
    return NameLists(given, frozenset(family))
