"""Gazetteers of given names and surnames, from the files in data/names: one for each locale."""

import re
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.errors import SucreError, suggest
from sucre.preprocess import resources

_KEYS = ("masculine", "feminine", "family")
_LIST = re.compile(r"\n(\w+) = \[([^\]]*)\]")


class NameLists(NamedTuple):
    """Names are lower-cased."""

    given: dict[str, str | None]
    """The natural gender of each given name; None for one that both men and women bear."""
    family: frozenset[str]


@resources.cached
def name_lists(locales: tuple[str, ...]) -> NameLists:
    """The lists of these locales, merged. The first that has a given name decides its gender."""
    known = resources.names("names")
    for locale in locales:
        if locale not in known:
            raise SucreError(
                f"no names for '{locale}' in the lexicon's name_locales; "
                f"{suggest(locale, known, 'Locales')}"
            )
    given: dict[str, str | None] = {}
    family: set[str] = set()
    for locale in reversed(locales):
        source = read_names(resources.path("names", locale))
        male, female, surnames = (set(map(str.lower, source.get(key, ()))) for key in _KEYS)
        given |= dict.fromkeys(male, "masculine") | dict.fromkeys(female, "feminine")
        given |= dict.fromkeys(male & female)
        family |= surnames
    return NameLists(given, frozenset(family))


def read_names(file: Path) -> dict[str, list[str]]:
    """The shipped files hold only lists of plain strings, which are cut out faster than parsed."""
    if file.is_relative_to(resources.SHIPPED):
        lists = _LIST.findall(file.read_text(encoding="utf-8"))
        return {key: items.split('"')[1::2] for key, items in lists}
    source = resources.read(file)
    resources.check_keys(file, source, {key: [str] for key in _KEYS})
    return source
