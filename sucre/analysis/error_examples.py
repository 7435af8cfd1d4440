"""A run's errors as counts and readable examples."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

from sucre.analysis.decisions import Decisions
from sucre.analysis.errors import DISTANCES, FORMS, KINDS, Error
from sucre.analysis.excerpts import CONTEXT_OF_EXAMPLES, context, short_text
from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError, suggest
from sucre.evaluation.scoring import Settings

_PRINTED_EXAMPLES = 3


class Example(NamedTuple):
    """An error, with texts in place of rows."""

    document: str
    markable_id: int
    kind: str
    form: str
    distance: str
    context: str
    chosen: str | None
    gold: str | None

    @classmethod
    def of(cls, decisions: Decisions, error: Error) -> Self:
        key, response = decisions.key, decisions.response
        side, row = (key, error.key) if error.response == NO_ROW else (response, error.response)
        return cls(
            key.name,
            int(side.markables["id"][row]),
            error.kind,
            error.form,
            error.distance,
            context(side, row, CONTEXT_OF_EXAMPLES),
            None if error.antecedent == NO_ROW else short_text(response, error.antecedent),
            None if error.gold_antecedent == NO_ROW else short_text(key, error.gold_antecedent),
        )


@dataclass(frozen=True)
class ExampleFilter:
    """Picks up to `most` examples of each kind of error, spread evenly over the corpus."""

    kind: str | None = None
    form: str | None = None
    most: int | None = None

    def __post_init__(self) -> None:
        for name, value, valid in (("kind of error", self.kind, KINDS), ("form", self.form, FORMS)):
            if value is not None and value not in valid:
                raise SucreError(f"there is no {name} '{value}'; {suggest(value, valid)}")
        if self.most is not None and self.most < 0:
            raise SucreError("the number of examples cannot be negative")

    def pick(self, examples: list[Example]) -> list[Example]:
        picked = []
        for kind in [self.kind] if self.kind else KINDS:
            found = [e for e in examples if e.kind == kind and self.form in (None, e.form)]
            count = len(found) if self.most is None else min(self.most, len(found))
            picked += [found[place * len(found) // count] for place in range(count)]
        return picked


@dataclass(frozen=True)
class RunErrors:
    settings: Settings
    counts: dict[str, dict[str, int]]
    """Of all errors, whatever the filter."""
    filter: ExampleFilter
    examples: list[Example]
    """Those that the filter picked."""

    def printed_examples(self) -> list[Example]:
        """Only a few of each kind, unless a number was asked for."""
        most = _PRINTED_EXAMPLES if self.filter.most is None else self.filter.most
        return replace(self.filter, most=most).pick(self.examples)

    def as_dict(self) -> dict[str, Any]:
        counts = {
            kind: {
                "all": row["all"],
                "by_form": {form: row[form] for form in FORMS},
                "by_distance": {distance: row[distance] for distance in DISTANCES},
            }
            for kind, row in self.counts.items()
        }
        examples = [each._asdict() for each in self.examples]
        return {"settings": asdict(self.settings), "counts": counts, "examples": examples}
