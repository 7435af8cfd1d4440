"""Whether a response has each markable right. Errors, explanations and comparisons all ask here."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import nearest_coreferent, non_singletons
from sucre.corpus.table import Array
from sucre.evaluation.matching import matched_rows
from sucre.evaluation.scoring import Settings
from sucre.learning.candidates import roles


class Judgement(NamedTuple):
    """On a markable of the key, the response or both. The numbers are their rows, or NO_ROW."""

    key: int
    response: int
    gold_antecedent: int
    """The nearest in the key that the mode allows."""
    antecedent: int
    in_mode: bool
    """Whether the mode resolves this markable. If not, its link is neither right nor wrong."""
    error: str | None


NO_MARKABLE = Judgement(NO_ROW, NO_ROW, NO_ROW, NO_ROW, True, None)
"""A response is right to lack a markable that the key lacks."""


def judge(
    key: Document, response: Document, antecedents: Array, settings: Settings
) -> list[Judgement]:
    """The key's markables that the response lacks, then all of the response's.

    `antecedents` are the links that the response chose. Each is right if its ends corefer in the
    key, and the lack of one is right where the key has no antecedent either.
    """
    entities, key_rows = key.entity_numbers(), matched_rows(key, response, settings.match)
    allowed, key_in_mode = roles(key, settings.mode)
    gold = [*nearest_coreferent(entities, allowed).tolist(), NO_ROW]
    counted, judgements = _must_match(key, settings), []
    for row in np.setdiff1d(np.arange(len(entities)), key_rows).tolist():
        error = "missed markable" if counted[row] else None
        judgements.append(Judgement(row, NO_ROW, gold[row], NO_ROW, bool(key_in_mode[row]), error))

    counted, in_mode = _must_match(response, settings), roles(response, settings.mode)[1].tolist()
    gold_entities = np.append(entities, NO_ROW)[key_rows]
    links = zip(key_rows.tolist(), antecedents.tolist(), strict=True)
    for row, (key_row, chosen) in enumerate(links):
        if key_row == NO_ROW:
            error = "false markable" if counted[row] else None
        elif not in_mode[row]:
            error = None
        elif chosen == NO_ROW:
            error = None if gold[key_row] == NO_ROW else "false new"
        elif gold_entities[chosen] == gold_entities[row]:
            error = None
        else:
            error = "false anaphor" if gold[key_row] == NO_ROW else "wrong antecedent"
        judgements.append(Judgement(key_row, row, gold[key_row], chosen, in_mode[row], error))
    return judgements


def _must_match(document: Document, settings: Settings) -> Array:
    """The markables that are errors if the other side lacks them."""
    scored = settings.singletons | non_singletons(document.entity_numbers())
    return np.asarray(scored & roles(document, settings.mode)[0])
