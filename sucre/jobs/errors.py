"""A stored run's errors, counted and in words."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sucre.analysis.decisions import Decisions, run_settings, stored_decisions
from sucre.analysis.errors import DISTANCES, FORMS, KINDS, Error, count_errors
from sucre.analysis.explain.records import Example, context, short_text
from sucre.corpus.document import NO_ROW
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.evaluation.scoring import Match, Settings
from sucre.jobs.score import UNSCORED_COLUMNS

_EXAMPLE_REACH = 8
_PRINTED_EXAMPLES = 3


@dataclass(frozen=True)
class Selection:
    """Which errors to give as examples: up to `most` of each kind, spread over the corpus."""

    kind: str | None = None
    form: str | None = None
    most: int | None = None

    def __post_init__(self) -> None:
        for name, value, valid in (("kind of error", self.kind, KINDS), ("form", self.form, FORMS)):
            if value is not None and value not in valid:
                raise SucreError(f"there is no {name} '{value}'; {suggest(value, valid)}")
        if self.most is not None and self.most < 0:
            raise SucreError("the number of examples cannot be negative")

    def brief(self) -> "Selection":
        """For printing: a few of each kind, unless a number was asked for."""
        return replace(self, most=_PRINTED_EXAMPLES) if self.most is None else self

    def of(self, examples: list[Example]) -> list[Example]:
        selected = []
        for kind in [self.kind] if self.kind else KINDS:
            found = [e for e in examples if e.kind == kind and self.form in (None, e.form)]
            count = len(found) if self.most is None else min(self.most, len(found))
            selected += [found[place * len(found) // count] for place in range(count)]
        return selected


@dataclass(frozen=True)
class RunErrors:
    settings: Settings
    counts: dict[str, dict[str, int]]
    """Of all errors, whichever were selected."""
    examples: list[Example]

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


def example(decisions: Decisions, error: Error) -> Example:
    key, response = decisions.key, decisions.response
    side, row = (key, error.key) if error.response == NO_ROW else (response, error.response)
    return Example(
        key.name,
        int(side.markables["id"][row]),
        error.kind,
        error.form,
        error.distance,
        context(side, row, _EXAMPLE_REACH),
        None if error.antecedent == NO_ROW else short_text(response, error.antecedent),
        None if error.gold_antecedent == NO_ROW else short_text(key, error.gold_antecedent),
    )


def run_errors(
    database: Database,
    name: str,
    match: Match,
    singletons: bool,
    selection: Selection,
    progress: Progress,
) -> RunErrors:
    errors, examples = list[Error](), list[Example]()
    with database.read() as connection:
        run, fetcher = runs.find_decoding(connection, name), Fetcher(connection, UNSCORED_COLUMNS)
        settings = run_settings(run, match, singletons)
        if not corpora.count_gold_markables(connection, run.corpus_id):
            raise SucreError(f"the corpus of run '{name}' has no gold markables to find errors by")
        for number in progress.track(corpora.document_ids(connection, run.corpus_id), "Comparing"):
            decisions = stored_decisions(fetcher, run, fetcher.document(number), settings, True)
            errors += decisions.errors
            examples += (example(decisions, error) for error in decisions.errors)
    return RunErrors(settings, count_errors(errors), selection.of(examples))
