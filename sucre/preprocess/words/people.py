"""Person names: find them by titles, tags and gazetteers, and give them their natural gender."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sucre.corpus.columns import SEXES
from sucre.corpus.quotations import NICKNAME_MARKS
from sucre.corpus.table import Array, Table, missing, objects
from sucre.preprocess.arrays import after, among, before, last_flagged
from sucre.preprocess.words.lexicon import Lexicon
from sucre.preprocess.words.name_lists import NameLists, name_lists
from sucre.preprocess.words.tags import entity_classes

PERSON = "person"


@dataclass
class Name:
    """A run of name words, without the titles before it or the marks around a nickname."""

    rows: list[int]
    words: list[str]
    classes: list[str | None]
    """Each word's semantic class in the lexicon."""
    entity_class: str | None
    """The semantic class of its named-entity tag."""
    titled: bool
    gender: str | None
    person: bool = False


def describe_people(
    columns: dict[str, Array],
    words: Table,
    lower: Array,
    capitals: Array,
    starts: Array,
    lexicon: Lexicon,
) -> None:
    """Add `name_part` to `columns`, and set the class and gender of each word of a person's name.

    `lower` holds the lower-cased words. `capitals` and `starts` flag the words that are
    capitalized, and those that begin a sentence.
    """
    proper = columns["type"] == "proper"
    maybe_proper = capitals & missing(columns["pos"])
    classes = columns["semantic_class"].copy()
    continues = (proper | maybe_proper) & ~starts
    titles, titled = _apply_titles(columns, lower, capitals, continues, lexicon)
    named = (proper | maybe_proper | titled) & ~titles
    if not named.any():
        return

    lists = name_lists(lexicon.name_locales)
    if maybe_proper.any():
        # The capital is no sign of a name at the start of "Presently Jane" or "Will you".
        ordinary = among(lower, lower[~capitals]) | ~among(lower, lists.given)
        named &= ~(maybe_proper & ordinary & ~titled & (starts | lexicon.capitals_mark_names))
    names = list(_find_names(columns, words, lower, classes, named, starts, titled))
    for name in names:
        _classify_name(name, lists, lexicon)
    _match_short_names(names, lists)
    for name in names:
        if name.person:
            _mark_person(columns, name, lists, lexicon)
        elif len(name.words) > 1 and name.classes[-1] in ("place", "organization"):
            _copy_class_of_last_word(columns, name)


def nickname_marks(strings: Array, named: Array) -> Array:
    """Flag the quotation marks inside a name such as Tom "Red" Miller."""
    between = after(named) & before(named)
    if not between.any():
        return between
    between[between] = among(strings[between], NICKNAME_MARKS)
    opening = between & before(before(between))
    return np.asarray(opening | after(after(opening)))


def _apply_titles(
    columns: dict[str, Array], lower: Array, capitals: Array, continues: Array, lexicon: Lexicon
) -> tuple[Array, Array]:
    """Mark the titles that precede a name, and give the name their gender and the class person.

    `continues` flags the words that can continue a name. Returns two masks: the titles, and the
    words of each name from its first title on.
    """
    titles = np.zeros(len(lower), dtype=bool)
    genders = np.full(len(lower), None, dtype=object)
    for row in np.flatnonzero((capitals | lexicon.lowercase_titles) & before(continues)).tolist():
        if (title := lower[row].rstrip(".")) not in lexicon.titles:
            continue
        # "King" is also a common noun, so it is no title in "King Street". "Mr." always is one.
        names_a_thing = columns["semantic_class"][row + 1] not in (None, PERSON)
        if not (names_a_thing and title in lexicon.words):
            titles[row], genders[row] = True, lexicon.titles[title]

    columns["name_part"] = np.where(titles, objects(["title"]), objects([None]))
    if not titles.any():
        return titles, titles

    name_start = last_flagged(~continues)
    titled = last_flagged(titles) >= name_start
    source = last_flagged(~missing(genders))
    gendered = titled & (source >= name_start)
    columns["semantic_class"][titled] = PERSON
    columns["natural_gender"][titled & (columns["natural_gender"] == "neuter")] = None
    columns["natural_gender"][gendered] = genders[source[gendered]]
    guessed = titled & missing(columns["pos"])
    columns["pos"][guessed], columns["type"][guessed] = "N", "proper"
    return titles, titled


def _find_names(
    columns: dict[str, Array],
    words: Table,
    lower: Array,
    classes: Array,
    named: Array,
    starts: Array,
    titled: Array,
) -> Iterator[Name]:
    tags = words["ner"]
    inside = named | nickname_marks(lower, named)
    opens = named & (starts | ~after(inside))
    if "ner" in words:
        opens |= named & ~titled & (tags.astype("U2") == "B-")
    begins, ends = opens.nonzero()[0], (inside & ~before(inside & ~opens)).nonzero()[0]
    by_type = entity_classes()
    for begin, end in zip(begins.tolist(), ends.tolist(), strict=True):
        rows, tag = [row for row in range(begin, end + 1) if named[row]], tags[end]
        gender = columns["natural_gender"][begin - 1] if titled[begin] else None
        yield Name(
            rows,
            [lower[row] for row in rows],
            [classes[row] for row in rows],
            tag and by_type.get(tag.rpartition("-")[2].upper()),
            bool(titled[begin]),
            gender if gender in SEXES else None,
        )


def _classify_name(name: Name, lists: NameLists, lexicon: Lexicon) -> None:
    """Decide from the name alone whether it is a person's, and of which gender."""
    # In "Actor John Smith" the name begins at the second word.
    first = next((i for i, each in enumerate(name.classes) if each != PERSON), None)
    if name.titled or name.entity_class:
        name.person = name.titled or name.entity_class == PERSON
    elif first is not None and name.words[first] in lists.given:
        last = name.words[-1]
        thing = any(each not in (None, PERSON) for each in name.classes)
        surname = len(name.words) > first + 1 and last in lists.family
        name.person = last not in lexicon.not_surnames and (surname or not thing)
    # After a title, a lone word is more likely a surname: "Dr. Kelly".
    if name.person and first is not None and not (name.titled and len(name.words) == 1):
        name.gender = name.gender or lists.given.get(name.words[first])


def _match_short_names(names: list[Name], lists: NameLists) -> None:
    """Give a one-word name the gender that the word has in the document's fuller names.

    "Darcy" is masculine if there is a "Mr. Darcy", unless there is also a "Miss Darcy".
    """
    genders: dict[str, set[str | None]] = {}
    for name in names:
        if name.person and (name.titled or len(name.words) > 1):
            # John is a man's name in "Mrs. John Dashwood" too.
            for word in name.words[:-1]:
                genders.setdefault(word, set()).add(lists.given.get(word) or name.gender)
            genders.setdefault(name.words[-1], set()).add(name.gender)
    for name in names:
        bare = len(name.words) == 1 and not (name.titled and name.gender)
        may_be_person = name.person or not (name.entity_class or name.classes[0] == PERSON)
        if bare and may_be_person and name.words[0] in genders:
            known = genders[name.words[0]] - {None}
            name.person, name.gender = True, known.pop() if len(known) == 1 else None


def _mark_person(columns: dict[str, Array], name: Name, lists: NameLists, lexicon: Lexicon) -> None:
    rows = name.rows
    if not name.titled and all(each == PERSON for each in name.classes):
        return  # "Mother", "the Queen"
    for row, part in zip(rows, _name_parts(name, lists), strict=True):
        columns["name_part"][row], columns["pos"][row], columns["type"][row] = part, "N", "proper"
    # A title may be the head, so it takes the gender too: "President Jane Doe".
    begin = rows[0]
    while begin and name.titled and columns["name_part"][begin - 1] == "title":
        begin -= 1
    for row in [*range(begin, rows[0]), *rows] if name.gender else rows:
        columns["semantic_class"][row], columns["natural_gender"][row] = PERSON, name.gender
    if lexicon.grammatical_gender and name.gender:
        columns["gender"][rows] = name.gender


def _name_parts(name: Name, lists: NameLists) -> list[str | None]:
    """Each word's `name_part`: "given", "family" or None."""
    if len(name.words) == 1:
        word = name.words[0]
        fits = word in lists.given and lists.given[word] in (name.gender, None)
        if fits and not (name.titled and word in lists.family):
            return ["given"]
        return ["family" if name.titled or name.gender or word in lists.family else None]
    return [*("given" if word in lists.given else None for word in name.words[:-1]), "family"]


def _copy_class_of_last_word(columns: dict[str, Array], name: Name) -> None:
    """All of "Victoria Street" is a place, whichever word is the head."""
    for feature in ("semantic_class", "natural_gender"):
        values = columns[feature]
        for row in name.rows:
            if values[row] is None:
                values[row] = values[name.rows[-1]]
