"""Turns whose speaker is given: by a label such as "Ann:", or by a column of the corpus."""

from dataclasses import dataclass
from itertools import groupby

from sucre.corpus.document import Document
from sucre.corpus.table import missing

_LONGEST_LABEL = 8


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
    sentences, strings = document.sentences, document.words["string"]
    if missing(sentences["speaker"]).all():
        return []
    bounds, turns, stop = document.sentence_bounds().tolist(), [], 0
    parties = zip(sentences["speaker"].tolist(), sentences["addressee"].tolist(), strict=True)
    for (speaker, addressee), same in groupby(parties):
        start, stop = stop, stop + len(list(same))
        if not speaker or not _letters(speaker):  # corpora write "-" for nobody
            continue
        turns.append(
            LabelledTurn(speaker, addressee, range(0), range(bounds[start], bounds[start]))
        )
        for sentence in range(start, stop):
            words = range(bounds[sentence], bounds[sentence + 1])
            short = 0 < len(words) <= _LONGEST_LABEL and strings[words[-1]] not in ".?!"
            if short and _letters("".join(strings[words.start : words.stop])) == _letters(speaker):
                if not turns[-1].words and not turns[-1].label:
                    turns.pop()
                named = [word for word in words if _letters(strings[word])]
                label, rest = range(named[0], named[-1] + 1), range(words.stop, words.stop)
                turns.append(LabelledTurn(speaker, addressee, label, rest))
            else:
                turns[-1].words = range(turns[-1].words.start, words.stop)
    _address_the_other(turns)
    return turns


def _address_the_other(turns: list[LabelledTurn]) -> None:
    speakers = {label_key(turn.speaker): turn.speaker for turn in turns}
    for turn in turns:
        if not (turn.addressee and _letters(turn.addressee)):
            others = (speakers[key] for key in speakers if key != label_key(turn.speaker))
            turn.addressee = next(others) if len(speakers) == 2 else None
