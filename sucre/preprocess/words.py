"""Word features, from the tags first and from the lexicon where the tags are silent."""

import unicodedata

import numpy as np

from sucre.corpus.table import Array, Table, objects
from sucre.preprocess.arrays import (
    after,
    among,
    before,
    coalesce,
    distinct,
    last_flagged,
    missing,
)
from sucre.preprocess.lexicon import Lexicon
from sucre.preprocess.tags import TAG_FEATURES, Features, tag_features

LEXICAL_FEATURES = (*TAG_FEATURES, "natural_gender", "semantic_class")


def describe_words(words: Table, lexicon: Lexicon) -> None:
    """Fill the word features in place. A value that the corpus itself gives is kept."""
    given = {name: words[name] for name in (*LEXICAL_FEATURES, "name_part") if name in words}
    lower = objects(map(str.lower, words["string"]))
    if "has_lemma" not in words:
        words["has_lemma"] = ~missing(words["lemma"])
    words["lemma"] = coalesce(words["lemma"], lower)

    columns = tag_features(words)
    for name in given.keys() & columns.keys():
        columns[name] = coalesce(given[name], columns[name])
    untagged = missing(columns["pos"])
    _consult_lexicon(columns, lower, words["lemma"], lexicon)
    if lexicon.capitals_mark_names and untagged.any():
        _guess_names(columns, words, untagged)
    if missing(words["upos"]).any():
        ambiguous = untagged & among(lower, lexicon.possessive_before_nouns)
        _settle_determiners(columns, words, ambiguous)
    _apply_titles(columns, words, lower, lexicon)

    for name, values in columns.items():
        words[name] = coalesce(given[name], values) if name in given else values
    words["person"] = words["person"].astype(float)


def capitalized(strings: Array) -> Array:
    return np.strings.isupper(strings.astype("U1"))


def sentence_starts(words: Table) -> Array:
    return np.diff(words["sentence"], prepend=-1) != 0


def _consult_lexicon(
    columns: dict[str, Array], lower: Array, lemmas: Array, lexicon: Lexicon
) -> None:
    pos = columns["pos"]
    rows = np.flatnonzero(among(lower, lexicon.words) | among(lemmas, lexicon.words) | missing(pos))
    keys, codes = distinct(zip(lower[rows], lemmas[rows], pos[rows], strict=True))
    entries = [_entry(*key, lexicon) for key in keys]
    # Some tag sets have one tag for "him", "himself" and "hers".
    personal = columns["type"][rows] == "personal"
    for name in LEXICAL_FEATURES:
        listed = objects([entry.get(name) for entry in entries])[codes]
        column = columns.setdefault(name, np.full(len(pos), None, dtype=object))
        column[rows] = coalesce(column[rows], listed)
        if name == "type":
            finer = personal & among(listed, ("reflexive", "possessive"))
            column[rows[finer]] = listed[finer]


def _entry(word: str, lemma: str, pos: str | None, lexicon: Lexicon) -> Features:
    """What the lexicon says of a word, unless its tag shows it to be another one."""
    entry = lexicon.words.get(word) or (pos == "N" and lexicon.words.get(lemma))
    if not entry:
        return {"pos": "PUNCT"} if pos is None and _is_punctuation(word) else {}
    demonstrative = pos == "DET" and entry.get("type") == "demonstrative"
    return entry if pos in (None, entry["pos"]) or demonstrative else {}


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(letter)[0] == "P" or letter == "`" for letter in word)


def _guess_names(columns: dict[str, Array], words: Table, untagged: Array) -> None:
    """An untagged word is a name if it has a capital somewhere that grammar asks for none."""
    pos = columns["pos"]
    capitals = untagged & capitalized(words["string"])
    opening = sentence_starts(words) | after((pos == "PUNCT") & (words["string"] != ","))
    open_class = capitals & among(pos, (None, "N"))
    names = open_class & among(words["string"], words["string"][open_class & ~opening])
    names |= capitals & among(pos, ("ADJ", "V", "ADV")) & ~opening
    pos[names], columns["type"][names] = "N", "proper"


def _settle_determiners(columns: dict[str, Array], words: Table, maybe_possessive: Array) -> None:
    """Tell "this house" from "this", and "her house" from "her", where no tag does."""
    pos = columns["pos"]
    determining = before(among(pos, (None, "N", "ADJ", "NUM")) & ~sentence_starts(words))
    demonstrative = missing(words["upos"]) & (columns["type"] == "demonstrative")
    demonstrative &= among(pos, ("DET", "PRON"))
    pos[demonstrative] = np.where(determining[demonstrative], "DET", "PRON")
    columns["type"][maybe_possessive & determining] = "possessive"
    columns["case"][maybe_possessive & determining] = "genitive"


def _apply_titles(columns: dict[str, Array], words: Table, lower: Array, lexicon: Lexicon) -> None:
    """Mark the titles that stand before a name, which is then a person's, of their gender."""
    capitals = capitalized(words["string"])
    names = (columns["type"] == "proper") | (capitals & missing(columns["pos"]))
    continues = names & ~sentence_starts(words)
    titles = np.zeros(len(words), dtype=bool)
    genders = np.full(len(words), None, dtype=object)
    for row in np.flatnonzero(capitals & before(continues)):
        title = lower[row].rstrip(".")
        # "King Street" is no king, but "Mr. Street" is a man.
        names_a_thing = columns["semantic_class"][row + 1] not in (None, "person")
        if title in lexicon.titles and not (names_a_thing and title in lexicon.words):
            titles[row], genders[row] = True, lexicon.titles[title]

    name_start = last_flagged(~continues)
    titled = last_flagged(titles) >= name_start
    source = last_flagged(~missing(genders))
    gendered = titled & (source >= name_start)
    columns["name_part"] = np.where(titles, objects(["title"]), objects([None]))
    columns["semantic_class"][titled] = "person"
    columns["natural_gender"][titled & (columns["natural_gender"] == "neuter")] = None
    columns["natural_gender"][gendered] = genders[source[gendered]]
    guessed = titled & missing(columns["pos"])
    columns["pos"][guessed], columns["type"][guessed] = "N", "proper"
