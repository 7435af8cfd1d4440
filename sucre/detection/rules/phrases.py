"""The rules that both detectors share: which words head a markable, and what it leaves out."""

from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.table import Array, missing
from sucre.corpus.zeros import empty_nodes, zero_nodes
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


class Exclusions(NamedTuple):
    """The dependents that markables leave out, as masks over their head words."""

    outside: Array
    """It is not part of its governor's markable, which stops before it."""
    detached: Array
    """It is also left off the edge of every enclosing markable, as a relative clause may be."""
    punctuation: Array


class PhraseRules:
    """The rules, on one document's dependencies. data/detection names the groups of relations."""

    def __init__(self, document: Document) -> None:
        self.words, self.syntax = document.words, Syntax(document)
        self._follows = np.arange(len(self.words)) > self.syntax.governor

    def heads(self, conventions: Conventions, of_noun_phrases: Array | None = None) -> Array:
        """The indices of the words that head a markable.

        `of_noun_phrases` flags the heads of a constituent tree's noun phrases, which count whatever
        their part of speech.
        """
        nominal = self._nominal() if of_noun_phrases is None else self._nominal() | of_noun_phrases
        nominal &= (~empty_nodes(self.words) | zero_nodes(self.words)) & (
            self.words["pos"] != "PUNCT"
        )
        nominal &= ~self._in_group("word_part")
        nominal &= ~self._in_group("expletive") | (self.words["type"] == "personal")
        if not conventions.noun_modifiers:
            nominal &= ~self._in_group("noun_modifier")[self._first_conjuncts()]
        rows = np.flatnonzero(nominal)
        wanted = map_distinct(lambda kind: getattr(conventions, kind), self._switch_names()[rows])
        return rows[wanted.astype(bool)]

    def exclusions(self, conventions: Conventions) -> Exclusions:
        related, syntax, follows = self._in_group, self.syntax, self._follows
        detached = np.zeros(len(self.words), dtype=bool)
        if not conventions.relative_clauses:
            reduced = related("noun_clause") & ~syntax.has_dependent(related("subordinator"))
            detached |= related("relative_clause") | (reduced & follows)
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
        return Exclusions(outside & ~punctuation, detached, punctuation)

    def _in_group(self, group: str) -> Array:
        return self.syntax.has_relation(resources.load("detection", "relations")[group])

    def _first_conjuncts(self) -> Array:
        return self.syntax.chain_heads(self._in_group("conjunct"))

    def _nominal(self) -> Array:
        """Nouns and pronouns, and the numerals, determiners and adjectives that act as nouns."""
        pos, syntax = self.words["pos"], self.syntax
        stands_alone = syntax.parsed & ~self._in_group("modifier")[self._first_conjuncts()]
        substitutes = among(pos, ("NUM", "DET"))
        substitutes |= (pos == "SYM") & syntax.has_dependent(self._in_group("numeral"))
        substitutes |= (pos == "ADJ") & syntax.has_dependent(self._in_group("determiner"))
        determines = self._in_group("determiner") & (self.words["type"] != "possessive")
        return np.asarray((pos == "N") | (pos == "PRON") & ~determines | substitutes & stands_alone)

    def _switch_names(self) -> Array:
        """For each word, the field of `Conventions` that says whether it heads a markable."""
        words = self.words
        pos, types = words["pos"], words["type"]
        kinds = np.full(len(words), "noun_phrases", dtype=object)
        kinds[types == "proper"] = "names"
        kinds[pos == "NUM"] = "numerals"
        kinds[(pos == "SYM") | (pos == "NUM") & self.syntax.has_dependent(pos == "SYM")] = "amounts"
        entity_types = map_distinct(lambda tag: tag and tag.split("-")[-1].upper(), words["ner"])
        for kind in ("amounts", "dates"):
            signs = resources.load("detection", "kinds")[kind]
            kinds[among(entity_types, signs) | among(words["semantic_class"], signs)] = kind
        pronouns = among(pos, ("PRON", "DET")) & among(types, _PRONOUN_SWITCHES)
        kinds[pronouns] = map_distinct(_PRONOUN_SWITCHES.get, types[pronouns])
        kinds[pronouns & self._interrogative_uses()] = "interrogatives"
        return kinds

    def _interrogative_uses(self) -> Array:
        """The pronouns that are tagged as relative, but are interrogative.

        Where one tag serves both uses, "who" is relative only inside a clause that modifies a noun.
        """
        on_noun = self._in_group("relative_clause") | self._in_group("noun_clause")
        inside = on_noun[self.syntax.chain_heads(~on_noun)]
        both = map_distinct(lambda feats: "Int,Rel" in (feats or ""), self.words["feats"])
        unsure = (missing(self.words["upos"]) | both.astype(bool)) & self.syntax.parsed
        return np.asarray((self.words["type"] == "relative") & unsure & ~inside)
