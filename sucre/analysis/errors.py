"""Finding and classifying a response's errors, markable by markable."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import nearest_coreferent, non_singletons
from sucre.corpus.table import Array
from sucre.evaluation.matching import matched_rows
from sucre.evaluation.scoring import Settings

KINDS = {
    "missed markable": "in the key, but not in the response",
    "false markable": "in the response, but not in the key",
    "false new": "an anaphor that starts a new entity",
    "false anaphor": "a first mention that was given an antecedent",
    "wrong antecedent": "an anaphor linked to another entity",
}
FORMS = ("pronoun", "name", "noun")
DISTANCES = ("0", "1", "2–3", "4–9", "10+", "none")
"""Ranges of sentences. The last is for an error that has no antecedent to measure to."""

_RANGE_STARTS = (1, 2, 4, 10)


class Error(NamedTuple):
    """Rows of the key's and the response's markables, or NO_ROW."""

    kind: str
    form: str
    distance: str
    """To the nearest gold antecedent; where the key has none, to the chosen one."""
    key: int
    response: int
    gold_antecedent: int
    antecedent: int


def _forms(document: Document) -> list[str]:
    proper = document.words["type"][document.markables["head"]] == "proper"
    return [FORMS[each] for each in np.select([document.pronouns(), proper], [0, 1], 2)]


def _distance(document: Document, row: int, antecedent: int) -> str:
    if antecedent == NO_ROW:
        return DISTANCES[-1]
    ours, theirs = document.words["sentence"][document.markables["begin"][[row, antecedent]]]
    return DISTANCES[int(np.searchsorted(_RANGE_STARTS, ours - theirs, side="right"))]


def _link_error(anaphoric: bool, linked: bool, correct: bool) -> str | None:
    if not linked:
        return "false new" if anaphoric else None
    if correct:
        return None
    return "wrong antecedent" if anaphoric else "false anaphor"


def find_errors(
    key: Document, response: Document, antecedents: Array, settings: Settings
) -> list[Error]:
    """At most one error for each markable, in text order. `antecedents` are the response's choices.

    The links of markables that the mode does not resolve are not judged.
    """
    errors = _errors(key, response, antecedents.tolist(), settings)
    begins = key.markables["begin"], response.markables["begin"]
    return sorted(errors, key=lambda e: begins[1][e.response] if e.key < 0 else begins[0][e.key])


def _must_match(document: Document, settings: Settings) -> Array:
    """The markables that are errors if the other side lacks them."""
    scored = settings.singletons | non_singletons(document.entity_numbers())
    return np.asarray(scored & ~document.pronouns() if settings.mode == "noun" else scored)


def _errors(
    key: Document, response: Document, antecedents: list[int], settings: Settings
) -> Iterator[Error]:
    entities, key_forms, own_forms = key.entity_numbers(), _forms(key), _forms(response)
    mode, must_match = settings.mode, _must_match(response, settings)
    gold = nearest_coreferent(entities, ~key.pronouns() if mode == "noun" else None).tolist()
    key_rows = matched_rows(key, response, settings.match)
    gold_entities = np.append(entities, NO_ROW)[key_rows]
    for row in np.setdiff1d(np.flatnonzero(_must_match(key, settings)), key_rows).tolist():
        distance = _distance(key, row, gold[row])
        yield Error("missed markable", key_forms[row], distance, row, NO_ROW, gold[row], NO_ROW)
    for row, (key_row, chosen) in enumerate(zip(key_rows.tolist(), antecedents, strict=True)):
        if key_row == NO_ROW:
            if must_match[row]:
                distance = _distance(response, row, chosen)
                yield Error("false markable", own_forms[row], distance, NO_ROW, row, NO_ROW, chosen)
        elif mode == "full" or (own_forms[row] == "pronoun") == (mode == "pronoun"):
            anaphoric, correct = gold[key_row] != NO_ROW, gold_entities[chosen] == entities[key_row]
            if kind := _link_error(anaphoric, chosen != NO_ROW, correct):
                link = (key, key_row, gold[key_row]) if anaphoric else (response, row, chosen)
                distance = _distance(*link)
                yield Error(kind, key_forms[key_row], distance, key_row, row, gold[key_row], chosen)


def count_errors(errors: Iterable[Error]) -> dict[str, dict[str, int]]:
    """For each kind: `all`, and the count for each form and each distance."""
    counts = Counter((e.kind, column) for e in errors for column in ("all", e.form, e.distance))
    return {
        kind: {column: counts[kind, column] for column in ("all", *FORMS, *DISTANCES)}
        for kind in KINDS
    }
