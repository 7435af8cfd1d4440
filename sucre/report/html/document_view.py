"""A document's chains in HTML: one set of markables, or the key beside a response."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from sucre.analysis.decisions import Decisions
from sucre.analysis.errors import Error
from sucre.corpus.choices import Match
from sucre.corpus.document import NO_ROW, Document
from sucre.evaluation.matching import matched_rows
from sucre.report.html.direction import Directions
from sucre.report.html.markup import Sentences, chain_numbers, matching_numbers
from sucre.report.html.templates import render
from sucre.report.terminal.results import chain_text
from sucre.report.terminal.tables import printable


class Side(NamedTuple):
    name: str
    sentences: Sentences
    numbers: list[int]
    errors: dict[int, str]
    """The kind of error, by row."""
    directions: Directions
    addresses: Sequence[int] | None = None
    """What a script knows each markable by, if not by its row."""
    title: str | None = None


@dataclass(frozen=True, repr=False)
class DocumentView:
    """A notebook shows it with its chains coloured, and a terminal as a list of chains."""

    document: Document
    key: Document | None = None
    """Shown beside the document, which is then a response."""
    errors: Sequence[Error] = field(default_factory=list)
    match: Match = "exact"
    warnings: Sequence[str] = ()
    """What a reader of the run must know."""

    @classmethod
    def of(cls, decisions: Decisions, warnings: Sequence[str] = ()) -> Self:
        key = decisions.key if decisions.has_gold else None
        return cls(decisions.response, key, decisions.errors, decisions.settings.match, warnings)

    @cached_property
    def directions(self) -> dict[str, Directions]:
        """Of each side that is shown."""
        sides = {"key": self.key, "response": self.document}
        return {name: Directions(side) for name, side in sides.items() if side is not None}

    def sides(self, addressed: Iterable[int] = ()) -> list[Side]:
        """A script can find the `addressed` words of the response."""
        document, key = self.document, self.key
        wrong = {each.response: each.kind for each in self.errors if each.response != NO_ROW}
        directions = self.directions["response"]
        if key is None:
            own = chain_numbers(document).tolist()
            return [Side("response", Sentences(document, {}), own, wrong, directions)]
        missed = {each.key: each.kind for each in self.errors if each.response == NO_ROW}
        gold = chain_numbers(key)
        numbers = matching_numbers(gold, document, matched_rows(key, document, self.match))
        sentences = Sentences(document, {word: word for word in addressed})
        return [
            Side("key", Sentences(key, {}), gold.tolist(), missed, self.directions["key"]),
            Side("response", sentences, numbers.tolist(), wrong, directions),
        ]

    def _repr_html_(self) -> str:
        return render("notebook.html", view=self)

    def __repr__(self) -> str:
        return "\n".join([*map(printable, self.warnings), chain_text(self.document)])
