"""Word features (part of speech, gender, number, ...): from the tags, or else the lexicon."""

import unicodedata
from functools import lru_cache
from itertools import repeat
from operator import itemgetter

import numpy as np

from sucre.corpus.table import Array, Table, distinct, missing, objects
from sucre.preprocess.arrays import after, among, before, changes, coalesce, to_columns
from sucre.preprocess.words.lexicon import Lexicon
from sucre.preprocess.words.people import describe_people
from sucre.preprocess.words.tags import (
    LEXICAL_FEATURES,
    TAG_FEATURES,
    Features,
    Values,
    tag_features,
)


def describe_words(words: Table, lexicon: Lexicon) -> None:
    """Fill the word features in place. A value that the corpus itself gives is kept."""
    given = {name: words[name] for name in (*LEXICAL_FEATURES, "name_part") if name in words}
    forms, codes = distinct(words["string"].tolist())
    lower_forms = list(map(str.lower, forms))
    lower = objects(lower_forms)[codes]
    if "has_lemma" not in words:
        words["has_lemma"] = ~missing(words["lemma"])
    words["lemma"] = coalesce(words["lemma"], lower)

    if not unicodedata.is_normalized("NFC", " ".join(lower_forms)):  # the lexicons are in NFC
        lower = objects(unicodedata.normalize("NFC", form) for form in lower_forms)[codes]
    features = tag_features(words)
    if tags := given.keys() & TAG_FEATURES:
        columns = to_columns(LEXICAL_FEATURES, features)
        columns |= {name: coalesce(given[name], columns[name]) for name in tags}
        features = list(zip(*columns.values(), strict=True))
    pos = objects(map(itemgetter(LEXICAL_FEATURES.index("pos")), features))
    untagged = missing(pos)
    capitals, starts = capitalized(objects(forms))[codes], sentence_starts(words)
    mid_capital = capitals & ~_may_open_sentence(words, pos)
    _consult_lexicon(features, pos, lower, words["lemma"], mid_capital, lexicon)
    columns = to_columns(LEXICAL_FEATURES, features)
    if lexicon.capitals_mark_names and untagged.any():
        _guess_proper_nouns(columns, words, untagged)
    if missing(words["upos"]).any():
        ambiguous = untagged & among(lower, lexicon.possessive_before_nouns)
        _resolve_determiners(columns, words, ambiguous)
    describe_people(columns, words, lower, capitals, starts, lexicon)

    for name, values in columns.items():
        words[name] = coalesce(given[name], values) if name in given else values
    words["person"] = words["person"].astype(float)


def capitalized(strings: Array) -> Array:
    return np.strings.isupper(strings.astype("U1"))


def sentence_starts(words: Table) -> Array:
    return changes(words["sentence"])


def _may_open_sentence(words: Table, pos: Array) -> Array:
    """Where any word may have a capital: first in a sentence, or after punctuation but a comma."""
    return np.asarray(sentence_starts(words) | after((pos == "PUNCT") & (words["string"] != ",")))


def _consult_lexicon(
    features: list[Values],
    pos: Array,
    lower: Array,
    lemmas: Array,
    mid_capital: Array,
    lexicon: Lexicon,
) -> None:
    """Complete `features` for the words of which the lexicon may know more than their tags say.

    `mid_capital` flags the words that are capitalized in the middle of a sentence.
    """
    consulted = among(lower, lexicon.telling_words) | missing(pos)
    nouns = ~consulted & (pos == "N")
    suffixed = map(str.endswith, lower[nouns].tolist(), repeat(tuple(lexicon.suffixes)))
    consulted[nouns] = among(lemmas[nouns], lexicon.words) | np.fromiter(suffixed, bool)
    known = (each[consulted].tolist() for each in (np.arange(len(pos)), lower, lemmas, mid_capital))
    for row, word, lemma, capital in zip(*known, strict=True):
        features[row] = _lexical_features(lexicon, word, lemma, capital, features[row])


@lru_cache(maxsize=1 << 16)
def _lexical_features(
    lexicon: Lexicon, word: str, lemma: str, mid_capital: bool, tags: Values
) -> Values:
    """A word's features from its tags and from the lexicon."""
    named = zip(LEXICAL_FEATURES, tags, strict=True)
    tagged = {name: tag for name, tag in named if tag is not None}
    entry = _best_reading(lexicon, word, lemma, mid_capital, tagged)
    features = entry | tagged
    if entry.get("overrules_tags"):
        features |= {name: entry.get(name) for name in ("person", "number", "gender")}
    # Some tag sets have one tag for "him", "himself" and "hers".
    if tagged.get("type") == "personal" and entry.get("type") in ("reflexive", "possessive"):
        features["type"] = entry["type"]
    if entry.get("type") == "possessive":
        features |= {"pos": entry["pos"], "type": "possessive"}
    return tuple(map(features.get, LEXICAL_FEATURES))


def _best_reading(
    lexicon: Lexicon, word: str, lemma: str, mid_capital: bool, tagged: Features
) -> Features:
    """The lexicon's reading of a word that best agrees with its tags, or else its suffix's."""
    pos = tagged.get("pos")
    readings = lexicon.words.get(word, [])
    if pos == "N" and lemma != word:
        readings = readings + lexicon.words.get(lemma, [])
    readings = [r for r in readings if _fits_pos(pos, r) and (mid_capital or not _needs_capital(r))]
    if len(readings) > 1:
        return max(readings, key=lambda reading: _agreement(reading, tagged))
    if readings:
        return readings[0]
    if pos is None and _is_punctuation(word):
        return {"pos": "PUNCT"}
    may_be_name = mid_capital and lexicon.capitals_mark_names
    common = tagged.get("type") != "proper" if pos == "N" else pos is None and not may_be_name
    return lexicon.by_suffix(word) if common else {}


def _needs_capital(reading: Features) -> bool:
    return bool(reading.get("capitalized"))


def _fits_pos(pos: str | None, reading: Features) -> bool:
    determines = reading["pos"] == "PRON" and reading.get("type") in ("demonstrative", "possessive")
    return pos in (None, reading["pos"]) or (pos == "DET" and determines)


def _agreement(reading: Features, tagged: Features) -> list[bool]:
    """A sort key for how well a reading agrees with the tags; earlier tests count for more."""
    pos, kind, number = (
        name in tagged and reading.get(name) == tagged[name] for name in ("pos", "type", "number")
    )
    return [pos, kind, _needs_capital(reading), number]


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(letter)[0] == "P" or letter == "`" for letter in word)


def _guess_proper_nouns(columns: dict[str, Array], words: Table, untagged: Array) -> None:
    """An untagged word is a proper noun if it is capitalized somewhere in mid-sentence."""
    pos = columns["pos"]
    capitals = untagged & capitalized(words["string"])
    opening = _may_open_sentence(words, pos)
    open_class = capitals & among(pos, (None, "N"))
    names = open_class & among(words["string"], words["string"][open_class & ~opening])
    names |= capitals & among(pos, ("ADJ", "V", "ADV")) & ~opening
    pos[names], columns["type"][names] = "N", "proper"


def _resolve_determiners(columns: dict[str, Array], words: Table, maybe_possessive: Array) -> None:
    """Tell "this house" from "this", and "her house" from "her", where no tag does."""
    pos = columns["pos"]
    before_nominal = before(among(pos, (None, "N", "ADJ", "NUM")) & ~sentence_starts(words))
    demonstrative = missing(words["upos"]) & (columns["type"] == "demonstrative")
    demonstrative &= among(pos, ("DET", "PRON"))
    pos[demonstrative] = np.where(before_nominal[demonstrative], "DET", "PRON")
    columns["type"][maybe_possessive & before_nominal] = "possessive"
    columns["case"][maybe_possessive & before_nominal] = "genitive"
