"""Best-first linking by the model's scores, among entities whose names and speakers are fixed."""

from collections import deque
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice, pairwise

import numpy as np

from sucre.corpus.document import NO_ROW
from sucre.corpus.links import ScoredLinks
from sucre.corpus.table import Array
from sucre.resolver.characters.entities import SURE, Entities, Ground
from sucre.resolver.characters.linking.pronouns import NOBODY, PronounWeigher, Weights
from sucre.resolver.characters.linking.roles import holders
from sucre.resolver.characters.mentions import Kind
from sucre.resolver.characters.names.cast import RARE, Cast, Character

_REMEMBERED = 200
"""A character is present for so many mentions of people."""
_BY_ROLE = 0.7
"""The confidence that "her father" or "the colonel" is the character whom the names suggest."""
_RENAMING = 0.9
"""The confidence at which the model may join two rare names."""
_FAR = 400
"""So many words on, "her friend" is most often another woman's."""

Options = list[tuple[int, float]]
"""A markable's antecedents with their confidences, the best first."""
Rivals = dict[int, list[tuple[int, float]]]
"""For "he", "she" and descriptions: a markable of each person whom it may be, and how probably."""


def options_by_anaphor(scored: ScoredLinks, firsts: Array) -> list[Options]:
    """`firsts` has the first markable of each markable's document, from which they are counted."""
    kept = scored.take(scored.confidence > 1e-4)
    order = np.lexsort((-kept.links.first, -kept.confidence, kept.links.second))
    antecedents = (kept.links.first - firsts[kept.links.first])[order]
    pairs = [*zip(antecedents.tolist(), kept.confidence[order].tolist(), strict=True)]
    bounds = np.searchsorted(kept.links.second, np.arange(len(firsts) + 1)).tolist()
    return [pairs[start:stop] for start, stop in pairwise(bounds)]


def _odds(confidence: float) -> float:
    return confidence / max(1 - confidence, 1e-6)


class Linker:
    """One pass from left to right. The `fixed` markables have been put in their entities."""

    def __init__(
        self,
        cast: Cast,
        options: list[Options],
        threshold: float,
        entities: Entities,
        fixed: set[int],
    ) -> None:
        self._mentions, self._names, self._cast = cast.mentions, cast.names, cast
        self._options, self._threshold = options, threshold
        self._entities, self._fixed = entities, fixed
        self._recent = deque[int](maxlen=_REMEMBERED)
        self._pronouns = PronounWeigher(cast, entities, self._recent)
        self.rivals: Rivals = {}

    def link(self, vocatives: set[int]) -> None:
        # By head, so that "his" is known before "his wife".
        for row in self._mentions.between(0, len(self._mentions.strings)):
            kind = self._mentions.kinds[row]
            if row in self._fixed:
                self._link_fixed(row, row in vocatives)
            elif kind is Kind.THIRD:
                self._link_pronoun(row)
            elif not self._link_by_role(row):
                self._link_best(row)
            entity = self._entities.of[row]
            if kind in (Kind.THIRD, Kind.NOUN) and (entity.character or entity.gender):
                self._recent.append(row)

    def _passing(self, row: int) -> Iterator[tuple[int, float]]:
        return (each for each in self._options[row] if each[1] >= self._threshold)

    def _may_merge(self, row: int, antecedent: int, confidence: float) -> bool:
        """Two characters become one only by a link between their names, and never two main ones."""
        ours, theirs = self._entities.of[row], self._entities.of[antecedent]
        if ours is theirs or not ours.admits(theirs):
            return ours is theirs
        if not (ours.character and theirs.character):
            return True
        rare = [len(each.rows) <= RARE for each in (ours.character, theirs.character)]
        if self._equates(row, antecedent):
            return any(rare)
        direct = bool(self._names[row] and self._names[antecedent]) and confidence >= _RENAMING
        return direct and all(rare) and self._cast.may_be_one(ours.character, theirs.character)

    def _equates(self, row: int, antecedent: int) -> bool:
        """Whether the sentence says that they are one: "Clemens, known as Twain", "I am Ann"."""
        mentions = self._mentions
        begin, other = mentions.begins[row], mentions.heads[antecedent]
        if mentions.sentences[begin] != mentions.sentences[other]:
            return False
        named = not mentions.usage.naming.isdisjoint(mentions.lemmas[max(begin - 2, 0) : begin])
        listed = mentions.relations[mentions.heads[row]] == "conj"
        return named or (mentions.roles[row] in ("apposition", "predicate") and not listed)

    def _link_best(self, row: int) -> None:
        if self._mentions.people[row] and self._mentions.kinds[row] is Kind.NOUN:
            self._keep_rivals(row, self._model_odds(row), nobody=1)
        for antecedent, confidence in self._passing(row):
            if self._may_merge(row, antecedent, confidence) and self._may_refer(row, antecedent):
                self._entities.merge(row, antecedent, Ground.MODEL, confidence)
                return

    def _may_refer(self, row: int, antecedent: int) -> bool:
        mentions, name = self._mentions, self._names[row]
        character = self._entities.of[antecedent].character
        if name and character:
            if name in self._cast.namesakes:
                return character in self._cast.namesakes[name]
            # A name that is not in the cast, as of a house, is no main character's.
            minor = len(character.rows) <= RARE
            return minor or mentions.people[row] or self._equates(row, antecedent)
        if not mentions.people[row] or (owner := mentions.possessor(row)) == NO_ROW:
            return True
        far = mentions.is_book and mentions.heads[row] - mentions.heads[antecedent] > _FAR
        return not far and self._entities.of[owner] is not self._entities.of[antecedent]

    def _link_fixed(self, row: int, is_vocative: bool) -> None:
        """A name may take in someone who had none, and an unnamed speaker may have been named."""
        known = not self._names[row] and self._entities.of[row].character
        if known or self._is_participant(row):
            return
        others = (
            (antecedent, confidence)
            for antecedent, confidence in self._passing(row)
            if not self._is_participant(antecedent) or self._equates(row, antecedent)
        )
        for antecedent, confidence in islice(others, 1):  # a second choice is not worth the risk
            # A parser takes "I like tea, Ann" for an apposition.
            misread = is_vocative and not self._mentions.people[antecedent]
            if not misread and self._may_merge(row, antecedent, confidence):
                self._entities.merge(antecedent, row, Ground.MODEL, confidence)

    def _is_participant(self, row: int) -> bool:
        """Whether it is an "I" or a "you" whose turn says who it is."""
        return row in self._fixed and self._mentions.kinds[row] in (Kind.FIRST, Kind.SECOND)

    def _link_by_role(self, row: int) -> bool:
        """The names that "her father" and "the colonel" stand for are often out of reach."""
        mentions, entities = self._mentions, self._entities
        if mentions.kinds[row] is not Kind.NOUN:
            return False
        for character, ground in holders(row, self._cast, entities, self._present):
            if entities.of[row].admits(entities.of[character.rows[0]]):
                entities.merge(row, character.rows[0], ground, _BY_ROLE)
                return True
        return False

    def _present(self) -> list[Character]:
        characters = (self._entities.of[row].character for row in reversed(self._recent))
        return [each for each in dict.fromkeys(characters) if each and each.rows]

    def _model_odds(self, row: int, total: float = 1) -> Weights:
        """For each entity that it may join, the odds of its best link there, over `total`."""
        own, odds = self._entities.of[row], Weights()
        for antecedent, confidence in self._options[row]:
            entity = self._entities.of[antecedent]
            if entity not in odds and own.admits(entity):
                odds[entity] = _odds(confidence) / total, antecedent
        return odds

    def _keep_rivals(self, row: int, weights: Weights, nobody: float) -> None:
        total = nobody + sum(value for value, _ in weights.values())
        rivals = [(antecedent, value / total) for value, antecedent in weights.values()]
        self.rivals[row] = [*rivals, (row, nobody / total)]

    def _link_pronoun(self, row: int) -> None:
        options, of = self._options[row], self._entities.of
        self._entities.barred += [(other, row) for other, _ in options if of[row].faces(of[other])]
        by_model = self._model_odds(row, 1 + sum(_odds(each) for _, each in options))
        weights = self._pronouns.weigh(row, by_model)
        self._keep_rivals(row, weights, NOBODY)
        is_book = self._mentions.is_book
        if not weights or not (options or is_book):
            return
        best, confidence = options[0] if options else (NO_ROW, 0.0)
        if not is_book and of[best] in by_model:  # the model knows short texts best
            if confidence >= self._threshold:
                self._entities.merge(row, best, Ground.MODEL, confidence)
            return
        if is_book and self._mentions.is_quoted(row):
            confidence = SURE  # the model goes by a first guess at who hears the turn
        (value, antecedent), *second = nlargest(2, weights.values())
        share = value / (value + NOBODY + sum(other for other, _ in second))
        # The model's best link, even if it is ruled out, says how likely any antecedent is.
        if (confidence := min(share, confidence)) >= self._threshold:
            ground = Ground.MODEL if self._entities.of[antecedent] in by_model else Ground.SALIENCE
            self._entities.merge(row, antecedent, ground, confidence)
