"""Why a markable was resolved as it was: the record, and its text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sucre.corpus.document import Document
from sucre.report.terminal import printable, table

FATES = {
    "chosen": "It was chosen.",
    "outscored": "It lost to another candidate.",
    "below threshold": "Its confidence did not pass the threshold.",
    "outranked": "It was a candidate, but not among the best few.",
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
    considered: int
    """How many candidates it had; `candidates` are the best of them."""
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


def _named(markable: Mention) -> str:
    number = "" if markable.id is None else f"markable {markable.id}, "
    return printable(f'"{markable.text}" ({number}sentence {markable.sentence})')


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


def _grounds(candidate: Candidate) -> Iterator[str]:
    if candidate.reasons or candidate.path:
        yield f"\nWhy {_named(candidate.markable)} has {candidate.confidence:.3f}:"
    if candidate.reasons:
        rows = (
            (each.name, value_text(each), "" if each.share is None else f"{each.share:+.3f}")
            for each in candidate.reasons
        )
        yield _indented(table(("feature or rule", "value", "share"), rows))
    if candidate.path:
        yield "  Its path through the tree:"
        yield from (f"    {printable(test)}" for test in candidate.path)


def explanation_text(explanation: Explanation) -> str:
    gold, candidates = explanation.gold_antecedent, explanation.candidates
    lines = [
        f"{printable(explanation.document)}: {_named(explanation.markable)}",
        f"  {printable(explanation.context)}\n",
        f"Decision: {printable(explanation.decision)}",
        f"Gold antecedent: {f'{_named(gold)}. ' if gold else ''}{FATES[explanation.gold_fate]}",
        *([f"Error: {explanation.error}"] if explanation.error else []),
    ]
    if candidates:
        rows = (
            (
                *(each.markable.id, each.markable.text, each.markable.sentence),
                f"{each.confidence:.3f}",
                ", ".join(["chosen"] * each.chosen + ["gold"] * bool(each.correct)),
            )
            for each in candidates
        )
        lines += [
            f"\n{len(candidates)} of {explanation.considered} candidates; "
            f"the threshold is {explanation.threshold:.3f}",
            _indented(table(("id", "candidate", "sentence", "confidence", ""), rows)),
        ]
    return "\n".join([*lines, *(line for each in candidates for line in _grounds(each))])


def model_text(about: Mapping[str, Any]) -> str:
    """`about` is what `sucre.pipeline.explanation.describe_model` gives."""
    lines = [
        f"Classifier: {about['classifier']}, with {about['features']} features",
        f"Trained on: {about['markables']} markables, {about['annotation']} annotation, "
        f"language {about['language'] or 'unknown'}",
        f"Decodes in: {about['mode']} mode, window {about['window']}, "
        f"threshold {about['threshold']:.3f}",
    ]
    lines = list(map(printable, lines))
    if about["most_used"]:
        rows = ((name, f"{share:.1f}%") for name, share in about["most_used"].items())
        lines += [f"\nThe most used features, by {about['measure']}:"]
        lines += [_indented(table(("feature", "share"), rows))]
    if about["rules"]:
        lines += ["\nThe tree, with the confidence at each branch (… marks one that goes on):"]
    for branch, following in zip(about["rules"], [*about["rules"][1:], None], strict=False):
        cut = not branch["leaf"] and (not following or following["depth"] <= branch["depth"])
        test = f"{'|  ' * branch['depth']}{printable(branch['test'])}"
        lines.append(f"  {test}: {branch['confidence']:.3f}{' …' * cut}")
    return "\n".join(lines)
