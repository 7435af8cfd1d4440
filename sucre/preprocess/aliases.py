"""The `alias` and `acronym` of a markable: normalized forms of the proper name at its head."""

import numpy as np

from sucre.corpus.batch import bounds
from sucre.corpus.document import Document
from sucre.corpus.quotations import NICKNAME_MARKS
from sucre.corpus.table import Array, Table, missing, objects
from sucre.preprocess.arrays import after, among, before, changes, last_flagged, next_flagged
from sucre.preprocess.heads import JOINERS
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.words.features import capitalized, sentence_starts
from sucre.preprocess.words.lexicon import lexicon_for
from sucre.preprocess.words.people import nickname_marks

_MAX_HEAD_DISTANCE = 12
"""How many words from its head a name may reach. Unbounded, all-capitals text is quadratic."""


def aliases_and_acronyms(document: Document, syntax: Syntax) -> tuple[Array, Array]:
    """Each markable's alias and acronym; None unless its head is a proper noun.

    The alias is the name in lower case, without titles or punctuation, and the acronym its
    initials. "Mr. John Smith of Leeds" gives "john smith" and "js".
    """
    words, markables = document.words, document.markables
    untagged = missing(words["pos"])
    case_matters, capitals = untagged | syntax.related("name"), np.zeros(len(words), dtype=bool)
    capitals[case_matters] = capitalized(words["string"][case_matters])
    proper = (words["type"] == "proper") | (capitals & untagged)
    aliases, acronyms = np.full((2, len(markables)), None, dtype=object)
    if not len(rows := np.flatnonzero(proper[markables["head"]])):
        return aliases, acronyms

    named = _name_words(words, syntax, proper, capitals)
    starts = _name_starts(document, syntax, named)
    connectors = among(
        words["lemma"], lexicon_for(document.features.get("language")).name_connectors
    )

    heads = markables["head"][rows]
    lowest = np.maximum(markables["begin"][rows], heads - _MAX_HEAD_DISTANCE)
    highest = np.minimum(markables["end"][rows], heads + _MAX_HEAD_DISTANCE)
    lasts = np.minimum(next_flagged(np.append(starts[1:], True))[heads], highest)
    past_title = last_flagged(after(words["name_part"] == "title"))[lasts]
    firsts = np.maximum(np.maximum(last_flagged(starts)[heads], past_title), lowest)

    # "of Leeds" belongs to the name of a university, but not to that of a person.
    run_ends = np.minimum(next_flagged(~before(named | connectors))[lasts], highest)
    extended = np.maximum(last_flagged(named)[run_ends], lasts)
    classes = words["semantic_class"][heads]
    extended = np.where(before(connectors)[lasts] & (classes != "person"), extended, lasts)
    lasts = np.where(missing(classes), lasts, extended)

    strings = words["string"].tolist()
    without_connectors = np.where(connectors, "", words["string"]).tolist()
    aliases[rows] = objects(
        _alias(strings[a : b + 1]) for a, b in zip(firsts.tolist(), lasts.tolist(), strict=True)
    )
    acronyms[rows] = objects(
        _acronym(without_connectors[a : b + 1])
        for a, b in zip(firsts.tolist(), extended.tolist(), strict=True)
    )
    return aliases, acronyms


def _name_words(words: Table, syntax: Syntax, proper: Array, capitals: Array) -> Array:
    """Proper nouns, and the modifiers that belong to one, like "United" in "United States"."""
    modifiers = capitals & syntax.related("name") & proper[syntax.governor]
    return proper | modifiers | (syntax.related("name_tail") & proper[syntax.governor])


def _name_starts(document: Document, syntax: Syntax, named: Array) -> Array:
    """Which words do not continue a name: the first word of each, and every word outside one."""
    words, edges = document.words, bounds(document, "word")
    marks = words["string"].copy()
    marks[edges[:-1]] = marks[edges[1:] - 1] = ""  # or one would join names across a batch
    inside, between = named | nickname_marks(marks, named), after(named) & before(named)
    inside[between] |= among(marks[between], JOINERS)
    phrases = np.where(syntax.parsed, syntax.chain_heads(named & syntax.related("name")), 0)
    other_phrase = named & after(named) & changes(phrases)
    return ~(inside & after(inside)) | other_phrase | sentence_starts(words)


def _alias(name: list[str]) -> str | None:
    words = (word for word in name if word not in JOINERS and word not in NICKNAME_MARKS)
    kept = (word.lower().replace(".", "") for word in words)
    return " ".join(filter(None, kept)) or None


def _acronym(name: list[str]) -> str | None:
    initials = [word[0].lower() for word in name if word[:1].isalpha()]
    return "".join(initials) if len(initials) > 1 else None
