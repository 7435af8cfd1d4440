"""WordNet look-up of one noun: its lemma, synsets, hypernyms, semantic class and gender."""

import re
import warnings
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sucre.corpus.errors import SucreError
from sucre.preprocess import resources

LANGUAGE = "en"
_SENSES_KEPT = 3
NOUN, OTHER_PARTS_OF_SPEECH = "n", "var"
_GROUP_LEXNAME = "noun.group"


class NounFeatures(NamedTuple):
    """The fields are word columns, which docs/preprocessing.md describes."""

    semantic_class: str
    natural_gender: str | None
    synsets: str
    hypernyms: str | None
    he_likelihood: float
    she_likelihood: float
    it_likelihood: float
    they_likelihood: float


@cache
def open_wordnet() -> Any:
    """NLTK's WordNet reader, or an error that says what to install."""
    try:
        import nltk.data
        from nltk.corpus.reader.wordnet import WordNetCorpusReader
    except ImportError:
        raise SucreError(
            "WordNet needs NLTK; install it with: "
            "pip install 'sucre[wordnet]' && python -m nltk.downloader wordnet"
        ) from None

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the map between WordNet versions: it takes seconds, and English needs none."""

        def base_forms(self, word: str) -> list[str]:
            return list(self._morphy(word, NOUN))

    cause = "is not installed"
    for place in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            with warnings.catch_warnings(action="ignore"):  # of missing multilingual data
                return Reader(nltk.data.find(place), None)
        except LookupError:
            continue
        except (OSError, ValueError) as error:
            cause = f"cannot be read ({error})"
    raise SucreError(
        f"WordNet's data {cause}; install it with: python -m nltk.downloader wordnet, "
        "or set NLTK_DATA to the folder that holds corpora/wordnet"
    )


@lru_cache(maxsize=1 << 16)
def lemmatize(word: str, singular: bool) -> str | None:
    """The base form with the most senses: "men" is a noun of its own, but mostly a plural."""
    forms: list[str] = open_wordnet().base_forms(word)
    if singular and word in forms:
        return word
    return max(forms, key=lambda form: len(_senses(form)), default=None)


@lru_cache(maxsize=1 << 16)
def mostly_a_noun(word: str) -> bool:
    """For a word with no tag: whether no other part of speech has more senses of it."""
    wordnet = open_wordnet()
    senses = len(wordnet.synsets(word, NOUN))
    return senses > 0 and all(
        senses >= len(wordnet.synsets(word, p)) for p in OTHER_PARTS_OF_SPEECH
    )


@lru_cache(maxsize=1 << 16)
def look_up(lemma: str, proper: bool) -> NounFeatures | None:
    """The features of a noun, or None if WordNet has no fitting sense.

    A proper noun takes only the senses that are written with a capital. A common noun takes none of
    the instance synsets, which are particular people and places.
    """
    senses = [
        sense
        for sense in _senses(lemma)
        if (lemma not in sense.lemma_names() if proper else not sense.instance_hypernyms())
    ]
    if not senses:
        return None
    too_general = _rules()["too_general"].split()
    hypernyms = [each for each in _with_hypernyms(senses[0])[1:] if each.name() not in too_general]
    kinds = [_class_and_gender(sense) for sense in senses]
    return NounFeatures(
        *kinds[0],
        _offsets(senses[:_SENSES_KEPT]),
        _offsets(hypernyms) or None,
        _rank_weighted_share([gender in ("masculine", "common") for _, gender in kinds]),
        _rank_weighted_share([gender in ("feminine", "common") for _, gender in kinds]),
        _rank_weighted_share([kind != "person" for kind, _ in kinds]),
        _rank_weighted_share([sense.lexname() == _GROUP_LEXNAME for sense in senses]),
    )


def _rules() -> dict[str, Any]:
    return resources.load("wordnet", LANGUAGE)


def _senses(lemma: str) -> list[Any]:
    """The noun's synsets, the commonest first."""
    return list(dict.fromkeys(each.synset() for each in open_wordnet().lemmas(lemma, NOUN)))


def _offsets(senses: list[Any]) -> str:
    return " ".join(f"{sense.offset():08d}" for sense in senses)


def _rank_weighted_share(flags: list[bool]) -> float:
    """The share of the senses that are flagged, where the nth sense weighs 1/n."""
    weights = [1 / rank for rank in range(1, len(flags) + 1)]
    return round(sum(w for w, flag in zip(weights, flags, strict=True) if flag) / sum(weights), 4)


def _with_hypernyms(sense: Any) -> list[Any]:
    """The sense and then its hypernyms, the nearest first."""
    closure = [sense]
    for each in closure:
        closure += [parent for parent in _direct_hypernyms(each) if parent not in closure]
    return closure


@cache
def _direct_hypernyms(sense: Any) -> list[Any]:
    # NLTK keeps them in a set, whose order changes from run to run.
    return sorted(sense.hypernyms() + sense.instance_hypernyms(), key=lambda each: each.offset())


@cache
def _class_and_gender(sense: Any) -> tuple[str, str | None]:
    """The semantic class and natural gender, each from the nearest hypernym that has one."""
    rules, closure = _rules(), _with_hypernyms(sense)
    inherited = (rules["class_by_hypernym"].get(each.name()) for each in closure)
    kind = next(filter(None, inherited), rules["class_by_file"].get(sense.lexname(), "abstract"))
    if kind == "person":
        return kind, next(filter(None, map(_stated_gender, closure)), "common")
    return kind, None if kind == "animal" else "neuter"


@cache
def _stated_gender(sense: Any) -> str | None:
    """The gender that data/wordnet lists for this synset, or that its gloss's opening shows."""
    rules = _rules()
    match = re.match(rules["gloss"]["opening"], sense.definition().lower())
    opening = set(match[1].split()[: rules["gloss"]["longest_opening"]] if match else ())
    stated = [
        gender
        for gender, signs in rules["genders"].items()
        if sense.name() in signs["hypernyms"].split() or opening & set(signs["gloss_words"].split())
    ]
    return "common" if len(stated) > 1 else next(iter(stated), None)
