"""The rule detectors, which find markables in a document's syntax."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sucre.corpus.annotation import has_derived_syntax
from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.table import Array
from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.dependencies import DependencyDetector
from sucre.detection.rules.trees import TreeDetector
from sucre.fdl.tree import Node
from sucre.preprocess import resources
from sucre.preprocess.prepare import describe_markables
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.preprocess.syntax.grammar import required_grammar

DETECTORS = ("dependencies", "trees")


@dataclass(frozen=True)
class RuleDetector:
    name: str | None
    """One of DETECTORS, or None for the one that suits each document."""
    conventions: Conventions

    def detect_all(self, documents: Sequence[Document]) -> list[Document]:
        return [detect_markables(each, self.name, self.conventions) for each in documents]

    def with_given_zeros(self) -> None:
        return None

    def trees(self) -> list[Node]:
        return []


def default_detector(document: Document) -> str:
    return "trees" if has_derived_syntax(document) else "dependencies"


def detect_markables(
    document: Document, detector: str | None = None, conventions: Conventions | None = None
) -> Document:
    """A prepared document, with the markables that the rules find in place of its own."""
    conventions, syntax = conventions or Conventions(), Syntax(document)
    rules = _rules(document, detector or default_detector(document), syntax)
    found = rules.find(conventions)
    if conventions.shared_heads:
        plain = replace(
            conventions,
            relative_clauses=False,
            inner_phrases=False,
            appositions=False,
            coordinations=False,
        )
        found = np.concatenate([found, rules.find(plain)])
    _close_pairs(found, document)
    # Crossing dependencies can give two heads one span.
    heads = {(begin, end): head for begin, end, head in found.tolist()}
    markables = markable_table(Markable(*span, head) for span, head in heads.items())
    markables["head_given"][:] = False
    detected = document.with_markables(markables)
    describe_markables(detected, syntax)
    return detected


def _rules(document: Document, detector: str, syntax: Syntax) -> DependencyDetector | TreeDetector:
    if detector not in DETECTORS:
        raise SucreError(f"no rule detector '{detector}'; {suggest(detector, DETECTORS)}")
    if detector == "trees":
        if not any(bit and "(" in bit for bit in document.words["parse"]):
            raise SucreError(
                f"{document.name} has no constituent trees to find markables in; "
                "attach them with `sucre annotate --trees PATH`"
            )
        return TreeDetector(document, required_grammar(document))
    if len(document.words) and not syntax.parsed.any():
        raise SucreError(
            f"{document.name} has no syntax to find markables in; parse its corpus with "
            "`sucre annotate --pipeline SPACY_MODEL`, or use `sucre annotate --trees PATH`"
        )
    return DependencyDetector(document)


def _close_pairs(found: Array, document: Document) -> None:
    """Widen each span over an adjacent bracket or quotation mark whose partner is inside it."""
    strings = np.append(document.words["string"], "")
    sentences = np.append(document.words["sentence"], -1)
    begins, ends = found[:, 0], found[:, 1]
    for pair in resources.load("detection", "kinds")["pairs"]:
        opens, closes = (strings == mark for mark in pair)
        seen = np.append(0, np.cumsum(opens | closes))
        for edges, step, partners in ((ends, 1, closes), (begins, -1, opens)):
            unpaired = (seen[ends + 1] - seen[begins]) % 2 == 1
            adjacent = partners[edges + step] & (sentences[edges + step] == sentences[edges])
            edges += step * (unpaired & adjacent)
