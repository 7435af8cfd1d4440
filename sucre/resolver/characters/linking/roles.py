"""The characters whom "her father", "his wife", "the colonel" or "her ladyship" may stand for."""

from collections.abc import Callable, Iterable, Iterator

from sucre.corpus.document import NO_ROW
from sucre.resolver.characters.entities import Entities, Ground
from sucre.resolver.characters.names.cast import Cast, Character
from sucre.resolver.characters.names.reading import Name


def holders(
    row: int, cast: Cast, entities: Entities, present: Callable[[], list[Character]]
) -> Iterator[tuple[Character, Ground]]:
    """The likeliest first. `present` gives those mentioned lately, the latest first."""
    mentions, usage = cast.mentions, cast.mentions.usage
    noun, gender = (mentions.lemmas[mentions.heads[row]] or "").lower(), mentions.genders[row]
    is_kin = noun in usage.spouses or noun in usage.parents or noun in usage.siblings
    if is_kin and (owner := mentions.possessor(row)) != NO_ROW:
        known = entities.of[owner].character
        relative = known and _relative(cast, known, noun, gender)
        if relative and (mentions.is_book or noun not in usage.siblings):
            yield relative, Ground.RELATIVE
        elif mentions.is_book and noun not in usage.siblings:
            # The owner may be "their", or have no surname, and share the relative with others.
            others = present()
            relatives = (_relative(cast, each, noun, gender) for each in others)
            yield from ((each, Ground.RELATIVE) for each in relatives if each and each in others)
    elif mentions.is_book and noun and not is_kin:
        definite = mentions.types[mentions.begins[row]] == "definite"
        title = noun.removesuffix("ship")  # "her ladyship" is a Lady, but "the master" no Master
        is_rank = title in mentions.lexicon.titles and title not in usage.unmarried_titles
        if definite and (named := cast.named.get(Name(None, (noun,)))) and named.rows:
            yield named, Ground.NAME  # "the vicomte", who is also "the Vicomte"
        elif is_rank and (definite or title != noun):
            yield from ((each, Ground.TITLE) for each in present() if each.has_title(title))


def _relative(cast: Cast, character: Character, noun: str, gender: str | None) -> Character | None:
    """Mr. Hale's wife and Margaret Hale's mother are Mrs. Hale, if the text has her."""
    usage = cast.mentions.usage
    titles, names = usage.married_titles, character.names
    married = [name for name in names if name.title in usage.married_titles]
    surnamed = [name for name in names if name.title or len(name.words) > 1]
    if noun in usage.spouses:
        names = married
    elif noun in usage.parents:
        names = [] if married else surnamed
    else:  # where there are a Mr. and a Mrs., he is the father
        names = [name for name in surnamed if len(_titled(cast, name, titles)) < 2]
        titles = usage.unmarried_titles if gender == "feminine" else titles
    for name in names:
        others = [each for each in _titled(cast, name, titles) if each.gender == gender]
        if len(others) == 1 and others[0] is not character and others[0].rows:
            return others[0]
    return None


def _titled(cast: Cast, name: Name, titles: Iterable[str]) -> set[Character]:
    """Those who go by its last word, with one of these titles."""
    return set(filter(None, (cast.named.get(Name(title, name.words[-1:])) for title in titles)))
