"""Short training texts that are made from others: pieces of documents, and sex-swapped copies."""

import random
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.formats.text.marked import MarkedText

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

_PAIRS = """he/she himself/herself man/woman men/women boy/girl boys/girls father/mother dad/mum
son/daughter sons/daughters brother/sister brothers/sisters husband/wife uncle/aunt nephew/niece
grandfather/grandmother grandpa/grandma grandson/granddaughter king/queen prince/princess
boyfriend/girlfriend gentleman/lady waiter/waitress landlord/landlady widower/widow groom/bride
monk/nun chairman/chairwoman spokesman/spokeswoman policeman/policewoman salesman/saleswoman"""
_OTHER_SEX = {a: b for pair in _PAIRS.split() for a, b in [pair.split("/"), pair.split("/")[::-1]]}
_OTHER_SEX |= {"him": "her", "his": "hers", "her": "him", "hers": "his", "mom": "dad"}
_OTHER_POSSESSIVE = {"his": "her", "her": "his"}
_SEXED_ENDINGS = ("ess", "man", "maid", "lady", "matron", "mother", "father", "boy", "girl")
_PRONOUNS = {"he", "him", "his", "himself", "she", "her", "hers", "herself"}


def plain_text(document: Document) -> tuple[str, Array, Array]:
    """Running text with blank lines between paragraphs, and where each word starts and ends."""
    words = document.words
    paragraphs = document.sentences["paragraph"][words["sentence"]]
    strings = np.where(words["empty"].astype(bool), "", words["string"])
    spaced = np.not_equal(words["space_after"], False) & (strings != "")
    for first in np.flatnonzero(words["multiword"].astype(bool)):  # "do" and "n't" in "don't"
        low, high = map(int, words["multiword"][first].partition("\t")[0].split("-"))
        spaced[first : first + high - low] = False
    ends_sentence = np.diff(words["sentence"], append=-1) != 0
    gaps = np.where(
        np.diff(paragraphs, append=-1) != 0, "\n\n", np.where(spaced | ends_sentence, " ", "")
    )
    parts = [string + gap for string, gap in zip(strings, gaps.tolist(), strict=True)]
    starts = np.array([0, *accumulate(map(len, parts))][:-1])
    return "".join(parts), starts, np.add(starts, [*map(len, strings)])


def pieces(document: Document, sizes: tuple[int, ...]) -> Iterator[MarkedText]:
    """The document, cut into runs of sentences of these sizes, each with the mentions inside it."""
    text, starts, ends = plain_text(document)
    markables, bounds = document.markables, document.sentence_bounds()
    entities, draw, sentence = document.entity_numbers(), random.Random(document.name), 0
    while sentence < len(document.sentences):
        following = min(sentence + draw.choice(sizes), len(document.sentences))
        first, last, sentence = bounds[sentence], bounds[following] - 1, following
        spans = zip(markables["begin"], markables["end"], entities, strict=True)
        mentions = [
            (int(starts[begin] - starts[first]), int(ends[end] - starts[first]), str(entity))
            for begin, end, entity in spans
            if first <= begin and end <= last and starts[begin] < ends[end]
        ]
        if mentions := _nested(mentions):
            yield MarkedText(document.name, text[starts[first] : ends[last]], mentions)


def _nested(mentions: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Without those that cross an earlier one, which brackets cannot write."""
    return [m for m in mentions if not any(o[0] < m[0] < o[1] < m[1] for o in mentions)]


def swapped(texts: Iterable[MarkedText], nlp: "Language") -> Iterator[MarkedText | None]:
    """Each text with he for she, king for queen and so on. None if another word tells the sex."""
    for text in texts:
        tokens = list(nlp(text.text))
        words = {
            mention: [t for t in tokens if mention[0] <= t.idx < mention[1]]
            for mention in text.mentions
        }
        sexed = {m[2] for m, own in words.items() if len(own) == 1 and own[0].lower_ in _PRONOUNS}
        people = [token for m, own in words.items() if m[2] in sexed for token in own]
        named = any(t.pos_ == "PROPN" or (t.is_title and not t.is_sent_start) for t in people)
        alone = (own[0] for m, own in words.items() if m[2] in sexed and len(own) == 1)
        named |= any(token.is_title and token.lower_ not in _PRONOUNS for token in alone)
        fixed = any(t.lower_.endswith(_SEXED_ENDINGS) for t in people if t.lower_ not in _OTHER_SEX)
        if named or fixed or not sexed:
            yield None
            continue
        forms = [_other_sex(token) + token.whitespace_ for token in tokens]
        growth = np.cumsum(
            [len(f) - len(t.text_with_ws) for f, t in zip(forms, tokens, strict=True)]
        )
        ends, shifts = [token.idx + len(token) for token in tokens], np.append(0, growth)
        mentions = [
            (*(int(at + shifts[np.searchsorted(ends, at, "right")]) for at in (start, end)), entity)
            for start, end, entity in text.mentions
        ]
        yield text._replace(text="".join(forms), mentions=mentions)  # type: ignore[arg-type]


def _other_sex(token: "Token") -> str:
    possessive = _OTHER_POSSESSIVE.get(token.lower_) if token.tag_ == "PRP$" else None
    if not (other := possessive or _OTHER_SEX.get(token.lower_)):
        return token.text
    return other.capitalize() if token.is_title else other
