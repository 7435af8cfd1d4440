"""Why a markable was resolved as it was: the record that the terminal and the page show."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sucre.corpus.document import Document

FATES = {
    "chosen": "It was chosen.",
    "outscored": "It lost to another candidate.",
    "below threshold": "Its confidence did not pass the threshold.",
    "not stored": "The run stored no score for it.",
    "pruned": "It was pruned before the model looked at it closely.",
    "demolished": "A demolishing rule ruled out its entity.",
    "inaccessible": "No access rule lets the anaphor reach it.",
    "outside window": "It is outside the window of candidates.",
    "undetected": "It was not detected, nor any other earlier markable of its entity.",
    "other mode": "This mode does not consider the link.",
    "anaphor undetected": "The anaphor itself was not detected.",
    "new": "None: in the key, this markable starts an entity.",
    "false markable": "None: the key does not have this markable.",
    "no gold": "Unknown: the corpus has no gold markables.",
}
"""What became of the gold antecedent."""

_CONTEXT_WORDS, _SHOWN_WORDS = 30, 12


@dataclass(frozen=True)
class Mention:
    id: int | None
    """A markable that was detected only for this explanation has none."""
    text: str
    sentence: int
    row: int


@dataclass(frozen=True)
class Reason:
    name: str
    value: bool | float | str | None
    share: float | None
    """What it added to the score. A rule that decides outright has none."""


@dataclass(frozen=True)
class Candidate:
    markable: Mention
    confidence: float
    chosen: bool
    correct: bool | None
    reasons: list[Reason] = field(default_factory=list)
    path: list[str] = field(default_factory=list)
    """The tests that the link passed in a decision tree."""


@dataclass(frozen=True)
class Explanation:
    document: str
    markable: Mention
    context: str
    decision: str
    threshold: float
    considered: int | None
    """How many candidates it had, of which `candidates` are the best. A stored run does not say."""
    candidates: list[Candidate]
    gold_antecedent: Mention | None
    gold_fate: str
    error: str | None = None


class Example(NamedTuple):
    """An error, in words."""

    document: str
    markable_id: int
    kind: str
    form: str
    distance: str
    context: str
    chosen: str | None
    gold: str | None


def short_text(document: Document, row: int) -> str:
    """A markable's words, with the middle of a long one left out."""
    strings = document.words["string"]
    spans = [strings[begin : end + 1] for begin, end in document.spans(row)]
    half = _SHOWN_WORDS // 2
    return " … ".join(
        " ".join([*span[:half], "…", *span[-half:]] if len(span) > _SHOWN_WORDS + 1 else span)
        for span in spans
    )


def mention(document: Document, row: int) -> Mention:
    markables = document.markables
    number, sentence = markables["id"][row], document.words["sentence"][markables["begin"][row]]
    known = None if number is None else int(number)
    return Mention(known, short_text(document, row), int(sentence) + 1, row)


def context(document: Document, row: int, reach: int = _CONTEXT_WORDS) -> str:
    """The markable in brackets, with up to `reach` words of its sentence on each side."""
    strings, sentences = document.words["string"], document.words["sentence"]
    begin, end = int(document.markables["begin"][row]), int(document.markables["end"][row])
    start, stop = sentences.searchsorted([sentences[begin], sentences[end] + 1])
    before = ["…"] * int(start < begin - reach) + list(strings[max(start, begin - reach) : begin])
    after = list(strings[end + 1 : min(stop, end + 1 + reach)])
    after += ["…"] * int(stop > end + 1 + reach)
    return " ".join([*before, f"[{short_text(document, row)}]", *after])


def value_text(reason: Reason) -> str:
    if reason.value is None:
        return "" if reason.name.startswith("(") else "missing"
    if isinstance(reason.value, bool):
        return str(reason.value).lower()
    return reason.value if isinstance(reason.value, str) else f"{reason.value:.4g}"


def candidates_heading(explanation: Explanation) -> str:
    shown, considered = len(explanation.candidates), explanation.considered
    count = "Stored links" if considered is None else f"Candidates: {shown} of {considered}"
    return f"{count}; threshold {explanation.threshold:.3f}"
