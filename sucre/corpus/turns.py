"""Turns whose speaker is given: by a label such as "Ann:", or by a column of the corpus."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, missing

_LONGEST_LABEL = 20


@dataclass
class LabelledTurn:
    speaker: str
    addressee: str | None
    label: range
    """The words of its label, without the colon. A corpus's turn has none."""
    words: range
    """What is said."""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def label_key(label: str) -> str:
    """ "ANN" and "Ann" are one speaker."""
    return label.strip().casefold()


def labelled_turns(document: Document) -> list[LabelledTurn]:
    sentences = document.sentences
    if missing(sentences["speaker"]).all():
        return []
    bounds, turns = document.sentence_bounds().tolist(), list[LabelledTurn]()
    opens = (np.diff(sentences["paragraph"], prepend=-1) != 0).tolist()
    parties = [*zip(sentences["speaker"].tolist(), sentences["addressee"].tolist(), strict=True)]
    for sentence, (speaker, addressee) in enumerate(parties):
        if not speaker or not _letters(speaker):  # corpora write "-" for nobody
            continue
        words = range(bounds[sentence], bounds[sentence + 1])
        if opens[sentence] and (label := _label(document.words["string"], words, speaker)):
            turns.append(LabelledTurn(speaker, addressee, label, range(words.stop, words.stop)))
        elif sentence and parties[sentence - 1] == parties[sentence]:
            turns[-1].words = range(turns[-1].words.start, words.stop)
        else:
            turns.append(LabelledTurn(speaker, addressee, range(0), words))
    _address_the_other(turns)
    return turns


def _label(strings: Array, words: range, speaker: str) -> range:
    """The words that name the speaker, if the sentence is just those: "Ann:", "Ann (host):"."""
    if len(words) > _LONGEST_LABEL:
        return range(0)
    before_aside = takewhile(lambda word: strings[word] not in ("(", "["), words)
    named = [word for word in before_aside if _letters(strings[word])]
    is_label = _letters("".join(strings[named])) == _letters(speaker)
    return range(named[0], named[-1] + 1) if is_label else range(0)


def _address_the_other(turns: list[LabelledTurn]) -> None:
    speakers = {label_key(turn.speaker): turn.speaker for turn in turns}
    for turn in turns:
        if not (turn.addressee and _letters(turn.addressee)):
            others = (speakers[key] for key in speakers if key != label_key(turn.speaker))
            turn.addressee = next(others) if len(speakers) == 2 else None
