"""The WordNet annotator: fills the columns of an English document's nouns from their senses."""

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.table import Array, Table, distinct, missing, objects
from sucre.preprocess.annotators.senses import (
    LANGUAGE,
    NounFeatures,
    lemmatize,
    look_up,
    mostly_a_noun,
    open_wordnet,
)
from sucre.preprocess.arrays import after, before, coalesce, map_distinct, scatter
from sucre.preprocess.words.features import sentence_starts
from sucre.preprocess.words.lexicon import language_code


def apply_wordnet(document: Document) -> None:
    """Fill the nouns' features in place, on prepared words. A known class or gender is kept."""
    language = document.features.get("language")
    if language and language_code(language) != LANGUAGE:
        raise SucreError(
            f"WordNet is for English, but the language of {document.name} is '{language}'; "
            "leave out --wordnet"
        )
    open_wordnet()
    words = document.words
    lower = objects(map(str.lower, words["string"]))
    common, names = _nouns(words, lower)
    _fill_lemmas(words, lower, common)

    rows = np.flatnonzero(common | names)
    keys, codes = distinct(zip(words["lemma"][rows], names[rows].tolist(), strict=True))
    nouns = [look_up(lemma.lower().replace(" ", "_"), proper) for lemma, proper in keys]
    found = Table(len(words))
    for name in NounFeatures._fields:
        values = objects(noun and getattr(noun, name) for noun in nouns)
        found[name] = scatter(values[codes], rows, len(words))

    classes = coalesce(words["semantic_class"], found["semantic_class"])
    genders = np.where(classes == found["semantic_class"], found["natural_gender"], objects([None]))
    words["semantic_class"] = classes
    words["natural_gender"] = coalesce(words["natural_gender"], genders)
    for name in NounFeatures._fields[2:]:
        words[name] = found[name].astype(float) if name.endswith("_likelihood") else found[name]


def _nouns(words: Table, lower: Array) -> tuple[Array, Array]:
    """Which words to look up as common nouns, and which as proper nouns.

    A person's name is not looked up, since "Baker" need not be a baker. Nor is a word of a longer
    name, like "New" in "New York", unless the lexicon knows its class: "University" is a common
    noun.
    """
    nouns = (words["pos"] == "N") & missing(words["name_part"])
    proper = words["type"] == "proper"
    continues = proper & ~sentence_starts(words) & after(proper)
    alone = proper & ~continues & ~before(continues)
    common = nouns & (~proper | (~alone & ~missing(words["semantic_class"])))
    untagged = missing(words["pos"])
    common[untagged] = map_distinct(mostly_a_noun, lower[untagged]).astype(bool)
    return common, nouns & alone


def _fill_lemmas(words: Table, lower: Array, nouns: Array) -> None:
    """Give WordNet's base form to the nouns that have no lemma from the corpus."""
    known = words["has_lemma"].astype(bool)
    rows = np.flatnonzero(nouns & ~known)
    singular = (words["number"][rows] == "singular").tolist()
    lemmas = objects(map(lemmatize, lower[rows], singular))
    filled = coalesce(words["lemma"], lower)
    filled[rows] = coalesce(lemmas, filled[rows])
    known[rows] = ~missing(lemmas)
    words["lemma"], words["has_lemma"] = filled, known
