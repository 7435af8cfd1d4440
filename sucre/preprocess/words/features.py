"""Word features (part of speech, gender, number, ...): from the tags, or else the lexicon."""

import unicodedata
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from sucre.corpus.table import Array, Table, distinct, missing, objects
from sucre.preprocess.arrays import after, among, before, coalesce, to_columns
from sucre.preprocess.words.lexicon import LEXICAL_FEATURES, Lexicon
from sucre.preprocess.words.people import describe_people
from sucre.preprocess.words.tags import TAG_FEATURES, Features, tag_features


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
    columns = tag_features(words)
    for name in given.keys() & columns.keys():
        columns[name] = coalesce(given[name], columns[name])
    untagged = missing(columns["pos"])
    capitals, starts = capitalized(objects(forms))[codes], sentence_starts(words)
    mid_capital = capitals & ~_may_open_sentence(words, columns["pos"])
    _consult_lexicon(columns, lower, words["lemma"], mid_capital, lexicon)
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
    return np.diff(words["sentence"], prepend=-1) != 0


def _may_open_sentence(words: Table, pos: Array) -> Array:
    """Where any word may have a capital: first in a sentence, or after punctuation but a comma."""
    return np.asarray(sentence_starts(words) | after((pos == "PUNCT") & (words["string"] != ",")))


def _consult_lexicon(
    columns: dict[str, Array], lower: Array, lemmas: Array, mid_capital: Array, lexicon: Lexicon
) -> None:
    """Complete `columns` from the lexicon, with one look-up for each distinct word and tags.

    `mid_capital` flags the words that are capitalized in the middle of a sentence.
    """
    pos = columns["pos"]
    consulted = among(lower, lexicon.words) | missing(pos)
    nouns = np.flatnonzero(~consulted & (pos == "N"))
    suffixed = map(str.endswith, lower[nouns].tolist(), repeat(tuple(lexicon.suffixes)))
    consulted[nouns] = among(lemmas[nouns], lexicon.words) | np.fromiter(suffixed, bool)
    rows = np.flatnonzero(consulted)
    known = (lower, lemmas, mid_capital, *(columns[name] for name in TAG_FEATURES))
    keys, codes = distinct(zip(*(column[rows].tolist() for column in known), strict=True))
    described = map(_lexical_features, repeat(lexicon), keys)
    for name, values in to_columns(LEXICAL_FEATURES, described, codes).items():
        if name not in columns:
            columns[name] = np.full(len(pos), None, dtype=object)
        columns[name][rows] = values


@lru_cache(maxsize=1 << 16)
def _lexical_features(lexicon: Lexicon, known: tuple[Any, ...]) -> tuple[Any, ...]:
    """A word's LEXICAL_FEATURES. `known` is its form, lemma, `mid_capital` and TAG_FEATURES."""
    word, lemma, mid_capital, *tags = known
    tagged = {name: tag for name, tag in zip(TAG_FEATURES, tags, strict=True) if tag is not None}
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
