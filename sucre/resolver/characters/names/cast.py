"""The cast: which of a text's names belong to one character.

Splitting a character costs little and joining two ruins both, so a name joins a character only if
it fits no other nearly as well, and the text seldom sets the two side by side.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sucre.corpus.columns import SEXES
from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array
from sucre.preprocess.words.name_lists import name_lists
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.names.cooccurrence import cooccurrences
from sucre.resolver.characters.names.matching import NameMatcher
from sucre.resolver.characters.names.reading import Name
from sucre.resolver.characters.turns import Turn

RARE = 3
"""A name with no more mentions than this is judged by each one's context."""
_DOMINANCE = 3
"""A name that fits several characters goes to one with this many times the others' mentions."""
_LOPSIDED = 15
_SLIPS = 0.03
"""The share of a name's mentions that a parser's errors may set beside their own character."""
_MOST_NAMESAKES = 50
"""A name is compared with so many characters who share a word with it, to keep time linear."""


@dataclass(eq=False)
class Character:
    names: list[Name] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """The markables that have those names. A labelled speaker may have none."""
    gender: str | None = None

    def has_title(self, title: str) -> bool:
        """An abbreviation counts: "Dr." is a doctor, and "Capt." a captain."""
        titles = filter(None, (name.title for name in self.names))
        return any(title.startswith(each) or each == title[0] + title[-1] for each in titles)


class Cast:
    """`names` has each markable's. `labels` are those of the speakers that are given."""

    def __init__(
        self,
        mentions: Mentions,
        names: list[Name | None],
        turns: list[Turn],
        antecedents: Array,
        labels: Iterable[Name],
    ) -> None:
        self.mentions, self.names, self._labels = mentions, names, dict.fromkeys(labels)
        self._matcher = NameMatcher(mentions.lexicon, mentions.usage)
        self._given = name_lists(mentions.lexicon.name_locales).given
        self._rows: dict[Name, list[int]] = {name: [] for name in self._labels}
        for row, name in enumerate(names):
            if name:
                self._rows.setdefault(name, []).append(row)
        firsts = (name.words[0] for name in self._rows if len(name.words) > 1)
        self._first_names = {each for word in firsts for each in self._matcher.given_names(word)}
        self._pronouns = self._pronouns_by_name(antecedents.tolist())
        self._in_clause, self._in_sentence = cooccurrences(mentions, names, turns)
        self.characters: list[Character] = []
        self.named: dict[Name, Character] = {}
        self.namesakes: dict[Name, list[Character]] = {}
        """The rare names that fit several characters, with those."""
        self._by_word = defaultdict[str, list[Character]](list)
        for name in sorted(self._personal_names(turns), key=self._precedence):
            self._place(name)

    def character_of(self, row: int) -> Character | None:
        name = self.names[row]
        return self.named.get(name) if name else None

    def is_role(self, character: Character | None) -> bool:
        """Whether it is known only by a label that is no name, such as "Customer"."""
        if not character or character.rows:
            return False
        return not any(name.title or name.words[0] in self._given for name in character.names)

    def are_two(self, character: Character, other: Character) -> bool:
        if len({character.gender, other.gender} - {None}) > 1:
            return True
        return any(self._matcher.contradict(a, b) for a in character.names for b in other.names)

    def may_be_one(self, character: Character, other: Character) -> bool:
        apart = any(self._seen_apart(name, other) for name in character.names)
        return not apart and not self.are_two(character, other)

    def _pronouns_by_name(self, antecedents: list[int]) -> dict[Name, Counter[str | None]]:
        """How often the model links a pronoun of each gender straight to each name."""
        counts = defaultdict[Name, Counter[str | None]](Counter)
        for row, antecedent in enumerate(antecedents):
            linked = antecedent != NO_ROW and self.mentions.kinds[row] is Kind.THIRD
            if linked and (name := self.names[antecedent]):
                counts[name][self.mentions.genders[row]] += 1
        return counts

    def _personal_names(self, turns: list[Turn]) -> Iterator[Name]:
        speaking = Counter(self.names[turn.tag] for turn in turns if turn.tag != NO_ROW)
        called = Counter(self.names[row] for turn in turns for row in turn.vocatives)
        borne = {name.title for name in self._rows}
        for name, rows in self._rows.items():
            if name in self._labels or name.title:
                yield name
            elif len(name.words) == 1 and name.words[0] in self.mentions.lexicon.titles:
                if speaking[name] and name.words[0] not in borne:  # "the Queen", if she has no name
                    yield name
            # A third of its mentions must show a person, or a twentieth speak.
            elif 3 * self._signs_of_person(name, called[name]) + 20 * speaking[name] >= len(rows):
                yield name

    def _signs_of_person(self, name: Name, vocatives: int) -> int:
        mentions, rows, first = self.mentions, self._rows[name], name.words[0]
        pronouns = self._pronouns[name].total()
        before = [mentions.string(mentions.begins[row] - 1) for row in rows]
        is_place = 2 * sum(word in mentions.usage.locatives for word in before) > len(rows) + 1
        in_mid_sentence = any(word.isalpha() or word in (",", ";") for word in before)
        # "Nay," and "Part I" have their capitals for other reasons.
        attested = in_mid_sentence or pronouns or first in self._given or name.words[1:]
        exclaimed = not name.words[1:] and first in mentions.usage.exclamations
        if is_place or exclaimed or not attested or max(map(len, name.words)) == 1:
            return 0
        if first in mentions.usage.formal_names:
            return len(rows)
        proper = (row for row in rows if mentions.types[mentions.heads[row]] == "proper")
        return sum(mentions.people[row] for row in proper) + vocatives + pronouns

    def _precedence(self, name: Name) -> tuple[int, bool, int]:
        """Full names found the characters. Given names join them before surnames do."""
        if len(name.words) > 1:
            rank = -len(name.words)
        elif not self._first_names.isdisjoint(self._matcher.given_names(name.words[0])):
            rank = 0
        else:
            rank = 1 if name.title else 2
        return rank, not name.title, -len(self._rows[name])

    def _gender(self, name: Name) -> str | None:
        """By its title; or by its pronouns, where a list of given names counts as three."""
        votes = self._pronouns[name].copy()
        listed = Counter(self.mentions.genders[row] for row in self._rows[name])
        votes.update({gender: 3 for gender in SEXES if 2 * listed[gender] > listed.total()})
        fewer, more = sorted(SEXES, key=votes.__getitem__)
        is_clear = votes[more] > 2 * votes[fewer] + self.mentions.is_book
        return self._matcher.gender(name) or (more if is_clear else None)

    def _place(self, name: Name) -> None:
        gender, is_rare = self._gender(name), len(self._rows[name]) <= RARE
        keys = self._matcher.given_names(name.words[0]) | {name.words[-1]}
        known = {each: None for key in sorted(keys) for each in self._by_word[key]}
        possible = [each for each in known if self._fits(name, gender, each)]
        fitting = [each for each in possible if not self._seen_apart(name, each)]
        if len(possible) > 1:  # being the last one left is no reason to claim a far commoner name
            fitting = [e for e in fitting if _LOPSIDED * (len(e.rows) + 1) > len(self._rows[name])]
        if not (name.title or name.words[1:] or gender or is_rare):
            # A bare surname is a man's, in the books that have both "Mr. Darcy" and "Miss Darcy".
            fitting = [each for each in fitting if each.gender == "masculine"] or fitting
        fitting.sort(key=lambda each: -len(each.rows))
        rivals = sum(len(each.rows) for each in fitting[1:])
        if len(fitting) == 1 or (fitting and len(fitting[0].rows) > _DOMINANCE * (rivals + 1)):
            character = fitting[0]
        elif fitting and is_rare and name not in self._labels:
            self.namesakes[name] = fitting
            return
        else:
            self.characters.append(character := Character())
        character.names.append(name)
        character.rows += self._rows[name]
        character.gender = character.gender or gender
        self.named[name] = character
        for bearers in map(self._by_word.__getitem__, keys):
            if character not in bearers and len(bearers) < _MOST_NAMESAKES:
                bearers.append(character)

    def _fits(self, name: Name, gender: str | None, character: Character) -> bool:
        others = character.names
        return not (
            len(others) >= _MOST_NAMESAKES
            or self.are_two(Character([name], gender=gender), character)
            or (name in self._labels and any(other in self._labels for other in others))
            or not any(self._shortens(name, other) for other in others)
        )

    def _shortens(self, name: Name, full: Name) -> bool:
        if not self._matcher.shortens(name, full):
            return False
        if 1 < len(name.words) < len(full.words):
            # "His son John Quincy Adams" is not John Adams.
            return not any(map(self._is_someones, self._rows[full][:1]))
        usage, by_surname = self.mentions.usage, name.words == full.words[-1:] != full.words
        if by_surname and name.title in usage.married_titles and not full.title:
            # Where there is a Miss Lucas, Maria Lucas is likelier a daughter than Lady Lucas.
            daughters = (Name(title, name.words) for title in usage.unmarried_titles)
            is_mother = any(daughter in self._rows for daughter in daughters)
            return self._matcher.gender(name) != "feminine" or not is_mother
        return True

    def _is_someones(self, row: int) -> bool:
        mentions = self.mentions
        if mentions.roles[row] == "apposition":
            row = mentions.headed_by(mentions.governors[mentions.heads[row]])
        return row != NO_ROW and mentions.possessor(row) != NO_ROW

    def _seen_apart(self, name: Name, character: Character) -> bool:
        """A writer varies "Darcy" and "Mr. Darcy" within a sentence, but seldom other names."""
        others = character.names
        is_part = any(set(name.words) <= set(other.words) for other in others)
        titles = {other.title for other in others} - {None}
        if is_part and (not name.title or any(name.words[0] == each.words[0] for each in others)):
            weight = 0.0 if not name.title or titles <= {name.title} else 1
        else:
            is_wife = self._matcher.gender(name) == "feminine" and name.title not in titles
            weight = 1 if is_wife else 0.5
        pairs = (frozenset((name, other)) for other in others)
        seen = sum(self._in_clause[pair] + weight * self._in_sentence[pair] for pair in pairs)
        return seen >= max(1, _SLIPS * min(len(self._rows[name]), len(character.rows)))
