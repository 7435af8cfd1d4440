"""What a table of scores does not show: dropped markables, guessed heads, undefined metrics."""

from collections import Counter

import numpy as np

from sucre.corpus.document import Document
from sucre.evaluation.alignment import describe_difference, differing_words
from sucre.evaluation.metrics import RATIOS, Counts
from sucre.evaluation.scoring import Settings, repeated_markables

_REPEATS = (
    "Dropped {count} from the %s, such as {example}. A markable counts once, in the entity that "
    "appears first."
)
_FOUND_HEADS = (
    "The %s's file lacks heads, so SUCRE found them. The CorefUD scorer takes the first word "
    "instead, which differs for {count}, such as {example}. Give it the file that "
    "`sucre export --heads` writes."
)
_NOTES = {
    ("repeats", "key"): (
        "repeated markable",
        _REPEATS % "key" + " The official scorers keep a key's repeats, so their figures differ.",
    ),
    ("repeats", "response"): ("repeated markable", _REPEATS % "response"),
    ("heads", "key"): ("markable", _FOUND_HEADS % "key"),
    ("heads", "response"): ("markable", _FOUND_HEADS % "response"),
    ("words", "both"): (
        "word",
        "The key and the response differ in {count}, and were compared by place. In {example}.",
    ),
}
"""For each kind of caveat and side: the noun that is counted, and the note."""


class Caveats:
    """Collects them over the scored documents, to give one note of each kind."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._counts = Counter[tuple[str, str]]()
        self._examples: dict[tuple[str, str], str] = {}

    def check_markables(self, side: str, document: Document) -> None:
        """`side` is "key" or "response"."""
        for row in repeated_markables(document, self._settings.match):
            self._add(("repeats", side), document, row)

    def check_heads(self, side: str, document: Document) -> None:
        """Look for heads that matching reads, and that the document's CoNLL-U file lacks."""
        reads_heads = self._settings.match in (("head", "partial") if side == "key" else ("head",))
        if reads_heads and document.features.get("format") == "conllu":
            markables = document.markables
            found = ~markables["head_given"].astype(bool)
            for row in np.flatnonzero(found & (markables["head"] > markables["begin"])).tolist():
                self._add(("heads", side), document, row)

    def check_words(self, key: Document, response: Document) -> None:
        if len(places := differing_words(key, response)):
            self._counts["words", "both"] += len(places)
            difference = describe_difference(key, response, int(places[0]))
            self._examples.setdefault(("words", "both"), f"'{key.name}', {difference}")

    def _add(self, kind: tuple[str, str], document: Document, row: int) -> None:
        self._counts[kind] += 1
        if kind not in self._examples:
            self._examples[kind] = f"'{document.text(row)[:60]}' in '{document.name}'"

    def notes(self, total: Counts) -> list[str]:
        notes = [
            text.format(count=f"{count:,} {noun}{'s' * (count > 1)}", example=self._examples[kind])
            for kind, (noun, text) in _NOTES.items()
            if (count := self._counts[kind])
        ]
        return notes + self._undefined_metrics(total)

    def _undefined_metrics(self, total: Counts) -> list[str]:
        denominators = dict(zip(RATIOS, total.reshape(-1, 4)[:, 1::2], strict=True))
        for side, markables in zip(("key", "response"), denominators["md"], strict=True):
            if not markables:
                limited = not self._settings.singletons or self._settings.mode != "full"
                which = " that these settings score" * limited
                return [f"Every score is 0, because the {side} has no markables{which}."]
        if denominators["muc"][0]:
            return []
        return [
            "MUC is 0, because the key has no links: each of its entities has one markable. "
            "The CoNLL score is then at most 66.67."
        ]
