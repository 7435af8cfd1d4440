"""What both rule detectors share: which words head a markable, and where its phrase stops."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, missing
from sucre.detection.rules.conventions import Conventions
from sucre.preprocess import resources
from sucre.preprocess.arrays import among, map_distinct
from sucre.preprocess.syntax.dependencies import Syntax

_PRONOUN_SWITCHES = {
    "personal": "personal_pronouns",
    "possessive": "possessives",
    "reflexive": "reflexives",
    "reciprocal": "reflexives",
    "demonstrative": "demonstratives",
    "relative": "relative_pronouns",
    "interrogative": "interrogatives",
}


class Cuts(NamedTuple):
    """Flags on the heads of dependent phrases."""

    outside: Array
    """Its governor's markable stops before it."""
    detached: Array
    """No markable above it ends with it."""
    punctuation: Array


class Phrases:
    def __init__(self, document: Document) -> None:
        self.words, self.syntax = document.words, Syntax(document)
        self._follows = np.arange(len(self.words)) > self.syntax.governor

    def heads(self, conventions: Conventions, of_noun_phrases: Array | None = None) -> Array:
        """The words that head a markable. Trees know more of them than tags do."""
        nominal = self._nominal() if of_noun_phrases is None else self._nominal() | of_noun_phrases
        nominal &= ~self.words["empty"].astype(bool) & (self.words["pos"] != "PUNCT")
        nominal &= ~self._related("word_part")
        nominal &= ~self._related("expletive") | (self.words["type"] == "personal")
        if not conventions.noun_modifiers:
            nominal &= ~self._related("noun_modifier")[self._first_conjuncts()]
        rows = np.flatnonzero(nominal)
        wanted = map_distinct(lambda kind: getattr(conventions, kind), self._kinds()[rows])
        return rows[wanted.astype(bool)]

    def cuts(self, conventions: Conventions) -> Cuts:
        related, syntax, follows = self._related, self.syntax, self._follows
        detached = np.zeros(len(self.words), dtype=bool)
        if not conventions.relative_clauses:
            reduced = related("noun_clause") & follows & ~syntax.above(related("subordinator"))
            detached |= related("relative_clause") | reduced
        if not conventions.appositions:
            detached |= related("apposition")
        outside = detached | related("outside") | (related("bare_phrase") & follows)
        outside |= related("adposition") & ~(follows & related("possessor")[syntax.governor])
        outside |= related("adverb") & syntax.governs("copula")[syntax.governor]
        outside |= related("coordinator") & ~(follows & conventions.coordinations)
        if not conventions.coordinations:
            outside |= related("conjunct")
        if conventions.inner_phrases:
            outside |= related("prepositional_phrase") & follows
        punctuation = syntax.related("punctuation")
        return Cuts(outside & ~punctuation, detached, punctuation)

    def _related(self, group: str) -> Array:
        return self.syntax.labelled(resources.load("detection", "relations")[group])

    def _first_conjuncts(self) -> Array:
        return self.syntax.tops(self._related("conjunct"))

    def _nominal(self) -> Array:
        """Nouns, pronouns, and the other words that stand where one could."""
        pos, syntax = self.words["pos"], self.syntax
        stands_alone = syntax.parsed & ~self._related("modifier")[self._first_conjuncts()]
        stand_ins = among(pos, ("NUM", "DET"))
        stand_ins |= (pos == "SYM") & syntax.above(self._related("numeral"))
        stand_ins |= (pos == "ADJ") & syntax.above(self._related("determiner"))
        determines = self._related("determiner") & (self.words["type"] != "possessive")
        return np.asarray((pos == "N") | (pos == "PRON") & ~determines | stand_ins & stands_alone)

    def _kinds(self) -> Array:
        """The convention that decides on the phrase that each word heads."""
        words = self.words
        pos, types = words["pos"], words["type"]
        kinds = np.full(len(words), "noun_phrases", dtype=object)
        kinds[types == "proper"] = "names"
        kinds[pos == "NUM"] = "numerals"
        kinds[(pos == "SYM") | (pos == "NUM") & self.syntax.above(pos == "SYM")] = "amounts"
        entity_types = map_distinct(lambda tag: tag and tag.split("-")[-1].upper(), words["ner"])
        for kind in ("amounts", "dates"):
            signs = resources.load("detection", "kinds")[kind]
            kinds[among(entity_types, signs) | among(words["semantic_class"], signs)] = kind
        pronouns = among(pos, ("PRON", "DET")) & among(types, _PRONOUN_SWITCHES)
        kinds[pronouns] = map_distinct(_PRONOUN_SWITCHES.get, types[pronouns])
        kinds[pronouns & self._asking()] = "interrogatives"
        return kinds

    def _asking(self) -> Array:
        """Where one tag serves both, "who" is relative only inside a clause on a noun."""
        on_noun = self._related("relative_clause") | self._related("noun_clause")
        inside = on_noun[self.syntax.tops(~on_noun)]
        both = map_distinct(lambda feats: "Int,Rel" in (feats or ""), self.words["feats"])
        unsure = (missing(self.words["upos"]) | both.astype(bool)) & self.syntax.parsed
        return np.asarray((self.words["type"] == "relative") & unsure & ~inside)
