"""Given names and surnames, from the lists in Faker."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from sucre.corpus.errors import SucreError


class NameLists(NamedTuple):
    """Names are lower-cased."""

    given: dict[str, str | None]
    """The natural gender of each; none for a name that both men and women bear."""
    family: frozenset[str]


@cache
def name_lists(locales: tuple[str, ...]) -> NameLists:
    """The first locale that knows a given name decides its gender."""
    given: dict[str, str | None] = {}
    family: set[str] = set()
    for provider in map(_provider, reversed(locales)):
        male, female = _names(provider, "first_names_male"), _names(provider, "first_names_female")
        given |= dict.fromkeys(male, "masculine") | dict.fromkeys(female, "feminine")
        given |= dict.fromkeys(male & female)
        family |= _names(provider, "last_names")
    return NameLists(given, frozenset(family))


def _provider(locale: str) -> Any:
    module = f"faker.providers.person.{locale}"
    try:
        return import_module(module).Provider
    except ModuleNotFoundError as error:
        if error.name == "faker":
            raise SucreError("the name lists are missing; run: pip install faker") from None
        raise SucreError(
            f"Faker has no names for '{locale}'; in the lexicon's name_locales, "
            "write one of its locales, such as pt_PT"
        ) from None


def _names(provider: Any, attribute: str) -> set[str]:
    return set(map(str.lower, getattr(provider, attribute, ())))
