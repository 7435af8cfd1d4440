"""Classifying and counting a response's errors."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sucre.analysis.judgements import Judgement
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array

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


def form_numbers(document: Document) -> Array:
    """Each markable's index in FORMS."""
    proper = document.words["type"][document.markables["head"]] == "proper"
    return np.select([document.pronouns(), proper], [0, 1], 2)


def _distance(document: Document, row: int, antecedent: int) -> str:
    if antecedent == NO_ROW:
        return DISTANCES[-1]
    ours, theirs = document.words["sentence"][document.markables["begin"][[row, antecedent]]]
    return DISTANCES[int(np.searchsorted(_RANGE_STARTS, ours - theirs, side="right"))]


def find_errors(key: Document, response: Document, judgements: Iterable[Judgement]) -> list[Error]:
    """The judgements that are errors, with their forms and distances, in text order."""
    key_forms, own_forms, errors = form_numbers(key), form_numbers(response), []
    for key_row, row, gold, chosen, _, kind in judgements:
        if kind:
            form = FORMS[own_forms[row] if key_row == NO_ROW else key_forms[key_row]]
            link = (response, row, chosen) if gold == NO_ROW else (key, key_row, gold)
            errors.append(Error(kind, form, _distance(*link), key_row, row, gold, chosen))
    begins = key.markables["begin"], response.markables["begin"]
    return sorted(errors, key=lambda e: begins[1][e.response] if e.key < 0 else begins[0][e.key])


def count_errors(errors: Iterable[Error]) -> dict[str, dict[str, int]]:
    """For each kind: `all`, and the count for each form and each distance."""
    counts = Counter((e.kind, column) for e in errors for column in ("all", e.form, e.distance))
    return {
        kind: {column: counts[kind, column] for column in ("all", *FORMS, *DISTANCES)}
        for kind in KINDS
    }
