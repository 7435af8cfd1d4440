"""A zero's syntax, from its DEPS, and its person, number and gender, from its verb."""

from typing import Any

import numpy as np

from sucre.corpus.columns import SEXES
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.table import Array, Table, missing
from sucre.corpus.zeros import hosts, zero_nodes
from sucre.preprocess import resources
from sucre.preprocess.syntax.dependencies import UNIVERSAL_RELATIONS, Syntax, governors, role_of

_FILLED = ("pos", "type", "person", "number", "gender", "case", "natural_gender", "semantic_class")
_LONGEST_CONTROL = 4
"""An infinitive looks for its subject's agreement through at most this many clauses above it."""


def describe_zeros(document: Document) -> None:
    """Fill in place what the zeros lack. The other words must have their features."""
    words = document.words
    zeros = np.flatnonzero(zero_nodes(words))
    if not len(zeros):
        return
    clauses, (host_rows, relations) = Clauses(document), hosts(words, zeros)
    columns = {name: words[name].copy() for name in (*_FILLED, "deprel")}
    columns["governor"] = governors(words).copy()
    # The form of a bare empty node, _, looks like punctuation.
    columns["pos"][zeros[missing(words["upos"][zeros]) & (words["pos"][zeros] == "PUNCT")]] = None
    for zero, host, enhanced in zip(zeros.tolist(), host_rows.tolist(), relations, strict=True):
        found: dict[str, Any] = {"pos": "PRON"}
        if columns["pos"][zero] in (None, "PRON"):
            found["type"] = "personal"
        if host != NO_ROW:
            relation = _basic_relation(enhanced)
            if clauses.parsed[host] and columns["governor"][zero] == NO_ROW:
                columns["governor"][zero], found["deprel"] = clauses.predicates[host], relation
            if role_of(relation) == "subject":
                found |= {"case": "nominative", **clauses.agreement(host)}
        _fill(columns, zero, found)
        if columns["person"][zero] in (1, 2):
            _fill(columns, zero, {"natural_gender": "common", "semantic_class": "person"})
        elif columns["gender"][zero] in SEXES:
            _fill(columns, zero, {"natural_gender": columns["gender"][zero]})
    words.columns |= columns


def _fill(columns: dict[str, Array], row: int, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if value is not None and missing(columns[name][row : row + 1])[0]:
            columns[name][row] = value


def _basic_relation(enhanced: str) -> str:
    """Without the case or preposition that DEPS adds. A zero with no relation is a subject."""
    rules = resources.load("relations", UNIVERSAL_RELATIONS)["zeros"]
    base, *subtypes = enhanced.split(":")
    if base in rules["unlabelled"]:
        return "nsubj"
    return ":".join([base, *(each for each in subtypes[:1] if each in rules["subtypes"])])


class Clauses:
    """Each predicate with its auxiliaries, and what their forms say of the subject."""

    def __init__(self, document: Document) -> None:
        self._words: Table = document.words
        syntax = Syntax(document)
        self.parsed, self._governors = syntax.parsed, syntax.governor
        auxiliaries = syntax.related("auxiliary")
        self.predicates = np.where(auxiliaries, syntax.governor, np.arange(len(auxiliaries)))
        """For an auxiliary or a copula its predicate, and for any other word itself."""
        shares = syntax.related("open_complement") & (self._words["pos"] == "V")
        shares &= ~syntax.governs("object")[syntax.governor]
        self.controllers = np.where(shares, syntax.governor, NO_ROW)
        """For the "go" of "wants to go" and "must go", the verb whose subject it shares."""
        self._controlled = syntax.related("controlled")
        self._auxiliaries: dict[int, list[int]] = {}
        for row in np.flatnonzero(auxiliaries).tolist():
            self._auxiliaries.setdefault(int(syntax.governor[row]), []).append(row)

    def agreement(self, host: int) -> dict[str, Any]:
        predicate = int(self.predicates[host])
        for _ in range(_LONGEST_CONTROL):
            found = self._own_agreement(predicate)
            if found["number"] or not self._controlled[predicate]:
                break
            predicate = int(self._governors[predicate])
        return found

    def _own_agreement(self, predicate: int) -> dict[str, Any]:
        words, auxiliaries = self._words, self._auxiliaries.get(predicate, [])
        rules = resources.load("relations", UNIVERSAL_RELATIONS)["zeros"]
        # A noun has a gender of its own, and a participle after "have" a default one.
        agrees = words["pos"][predicate] in ("V", "AUX", "ADJ")
        if any(words["lemma"][row] in rules["perfect_auxiliaries"] for row in auxiliaries):
            verbs = [row for row in auxiliaries if not np.isnan(words["person"][row])]
        else:
            verbs = [*auxiliaries, *[predicate] * agrees]
        person, number, gender = (
            _first_known(words[name][verbs]) for name in ("person", "number", "gender")
        )
        # Czech "spala" is feminine singular or, far more rarely, neuter plural.
        if any("Gender=Fem,Neut" in (words["feats"][row] or "") for row in verbs):
            number, gender = number or "singular", gender or "feminine"
        # A Slavic past tense has an auxiliary in the first and second persons only.
        return {"person": person or (3 if number else None), "number": number, "gender": gender}


def _first_known(values: Array) -> Any:
    return next((each for each in values[~missing(values)].tolist() if each != "both"), None)
