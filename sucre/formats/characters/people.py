"""Which entities are people, with their names and genders."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from sucre.corpus.columns import SEXES
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.zeros import empty_nodes
from sucre.formats.characters.names import Names, by_frequency

_PRONOUN_VOTES = {"masculine": 2, "feminine": 2, "neuter": -2}
"""For being a person. A name's semantic class has one vote, since taggers often get it wrong."""
_TITLE_VOTES = 3
_NOT_REFERRING = ("predicate", "apposition", "vocative")
_AFTER_PREPOSITION = ("oblique", "attribute")
_FEWEST_OF_A_PLACE = 3
_is_numbered = re.compile(r"(.* )?[IVXLC]+\.?").fullmatch


class People:
    """Its methods take an entity as the rows of its markables."""

    def __init__(self, document: Document) -> None:
        words, markables = document.words, document.markables
        heads = markables["head"]
        self._reader = Names(document)
        self._names = [*map(self._reader.name, range(len(markables)))]
        self._roles = markables["syntactic_role"].tolist()
        self._genders = words["natural_gender"][heads].tolist()
        self._types = words["type"][heads].tolist()
        pronouns = document.pronouns()
        self._pronouns, self._zeros = pronouns.tolist(), empty_nodes(words)[heads].tolist()
        persons = np.where(words["number"][heads] == "plural", np.nan, words["person"][heads])
        self.persons: list[float] = np.where(pronouns, persons.astype(float), np.nan).tolist()
        """For each markable that is a singular pronoun, its grammatical person."""

        # A heading, such as "Chapter V", is a sentence that is nothing but its markable.
        roots = (words["governor"][heads] == NO_ROW) & words["deprel"][heads].astype(bool)
        self._headings = (roots & (markables["syntactic_role"] != "predicate")).tolist()
        votes = defaultdict[str, list[int]](list)
        for row, kind in enumerate(markables["semantic_class"].tolist()):
            if (name := self._names[row]) and self._headings[row] and _is_numbered(name):
                self._names[row] = None
            elif name:
                votes[name].append(0 if kind is None else 1 if kind == "person" else -1)
        self._class_votes = {name: sum(each) / len(each) for name, each in votes.items()}
        # Kent may be a man's name, but a man is not only ever "in Kent" and "from Kent".
        roles = zip(self._names, self._roles, strict=True)
        active = {name for name, role in roles if role not in _AFTER_PREPOSITION}
        self._places = {n for n in votes.keys() - active if len(votes[n]) >= _FEWEST_OF_A_PLACE}

    def names(self, rows: Sequence[int]) -> list[str]:
        return by_frequency(name for row in rows if (name := self._names[row]))

    def is_named_person(self, rows: Sequence[int]) -> bool:
        named = (row for row in rows if self._names[row])
        possible = any(
            self._names[row] not in self._places or "title" in self._reader.parts(row)
            for row in named
        )
        return possible and sum(map(self._votes, rows)) > 0

    def is_anonymous(self, rows: Sequence[int]) -> bool:
        """Whether it is never anything but "I" or "you"."""
        return all(self.persons[row] in (1, 2) for row in rows)

    def says_i(self, row: int) -> bool:
        """Whether it is "I", "me" or "my", and not the numeral of "Chapter I"."""
        return self.persons[row] == 1 and not self._headings[row]

    def gender(self, rows: Sequence[int]) -> str | None:
        """That of over two thirds of the mentions that have one."""
        counts = Counter(self._genders[row] for row in rows if self._genders[row] in SEXES)
        return next((each for each in counts if 3 * counts[each] > 2 * counts.total()), None)

    def description(self, rows: Sequence[int], narrates: bool) -> str:
        """For someone with no name: a narrator's "I", or else the commonest noun, or pronoun."""

        def rank(row: int) -> tuple[bool, ...]:
            pronoun, role = self._pronouns[row], self._roles[row]
            return (
                self._zeros[row],
                narrates and not self.says_i(row),
                role in _NOT_REFERRING,
                pronoun,
                self.persons[row] == 2,
                self.persons[row] == 1,
                pronoun and self._types[row] != "personal",
                pronoun and role != "subject",
            )

        best = min(map(rank, rows))
        return by_frequency(self._reader.description(row) for row in rows if rank(row) == best)[0]

    def _votes(self, row: int) -> float:
        if self._pronouns[row]:
            return _PRONOUN_VOTES.get(self._genders[row], 0)
        if (name := self._names[row]) is None:
            return 0
        if "title" in (parts := self._reader.parts(row)):
            return _TITLE_VOTES
        # A tagger takes many a lone word with a capital for a person, so this needs a second sign.
        acts = self._roles[row] in ("subject", "possessor")
        likely = any(parts) or acts or (" " in name and not self._headings[row])
        return self._class_votes[name] if likely else min(self._class_votes[name], 0)
