"""The cast: which of a text's names belong to one character.

Splitting a character costs little and joining two ruins both, so a name joins a character only if
it fits no other nearly as well, and the text never sets the two side by side.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise

from sucre.corpus.document import NO_ROW
from sucre.corpus.table import Array
from sucre.preprocess.words.name_lists import name_lists
from sucre.resolver.characters.mentions import GENDERS, Kind, Mentions
from sucre.resolver.characters.names import Name
from sucre.resolver.characters.turns import Turn

RARE = 3
"""A name with no more mentions than this is judged by each one's context."""
_DOMINANCE = 3
"""A name that fits several characters goes to one with this many times the others' mentions."""
_SLIPS = 0.03
"""The share of a name's mentions that a parser's errors may set beside their own character."""
_SAME_SENTENCE = 0.5
"""Two names in one sentence count this much of two in one clause."""
_MOST_IN_SENTENCE = 12
_MOST_NAMESAKES = 50


@dataclass(eq=False)
class Character:
    names: list[Name] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    gender: str | None = None


class Cast:
    """`labels` are the names of the speakers that the text or its file labels."""

    def __init__(
        self,
        mentions: Mentions,
        names: list[Name | None],
        turns: list[Turn],
        antecedents: Array,
        labels: Iterable[Name],
    ) -> None:
        self.mentions, self.names, self._labels = mentions, names, dict.fromkeys(labels)
        self._given = name_lists(mentions.lexicon.name_locales).given
        self._rows: dict[Name, list[int]] = {name: [] for name in self._labels}
        for row, name in enumerate(names):
            if name:
                self._rows.setdefault(name, []).append(row)
        self._votes = self._pronoun_votes(antecedents.tolist())
        self._in_clause, self._in_sentence = self._side_by_side(turns)
        self.characters: list[Character] = []
        self.named: dict[Name, Character] = {}
        self.namesakes: dict[Name, list[Character]] = {}
        """The rare names that fit several characters, with those."""
        self._by_word = defaultdict[str, list[Character]](list)
        for name in sorted(self._personal_names(turns), key=self._precedence):
            self._place(name)

    def _pronoun_votes(self, antecedents: list[int]) -> dict[Name, Counter[str]]:
        """How often the model links "he" and "she" straight to each name."""
        votes = defaultdict[Name, Counter[str]](Counter)
        for row, antecedent in enumerate(antecedents):
            linked = antecedent != NO_ROW and self.mentions.kinds[row] is Kind.THIRD
            if linked and (name := self.names[antecedent]):
                votes[name][self.mentions.genders[row] or ""] += 1
        return votes

    def _personal_names(self, turns: list[Turn]) -> Iterator[Name]:
        mentions, titles = self.mentions, self.mentions.lexicon.titles
        speaking = Counter(self.names[turn.tag] for turn in turns if turn.tag != NO_ROW)
        called = Counter(self.names[row] for turn in turns for row in turn.vocatives)
        borne = {name.title for name in self._rows}
        for name, rows in self._rows.items():
            proper = [row for row in rows if mentions.types[mentions.heads[row]] == "proper"]
            if name in self._labels or name.title:
                yield name
            elif len(name.words) == 1 and name.words[0] in titles:
                if speaking[name] and name.words[0] not in borne:  # "the Queen", if she has no name
                    yield name
            elif speaking[name] or max(map(len, name.words)) > 1:  # not the "I" of "Part I"
                signs = sum(mentions.people[row] for row in proper) + called[name]
                signs += len(rows) * bool(self.mentions.usage.formal_names.get(name.words[0]))
                signs += self._votes[name].total()
                # "Nay" has its capital for another reason.
                before = (mentions.string(mentions.begins[row] - 1) for row in rows)
                inside = any(word.isalpha() or word in (",", ";") for word in before)
                attested = (
                    inside
                    or name.words[0] in self._given
                    or self._votes[name]
                    or len(name.words) > 1
                )
                if 20 * speaking[name] + 3 * signs * bool(attested) >= len(rows):
                    yield name

    def _side_by_side(self, turns: list[Turn]) -> tuple[Counter[frozenset[Name]], ...]:
        """How often two names play different parts in a clause or a dialogue; and in a sentence."""
        mentions, names = self.mentions, self.names
        in_clause, in_sentence = Counter[frozenset[Name]](), Counter[frozenset[Name]]()
        kept = ("apposition", "predicate")
        rows = [row for row, name in enumerate(names) if name and mentions.roles[row] not in kept]
        heads = [(mentions.heads[row], name) for row in rows if (name := names[row])]
        for _, same in groupby(heads, lambda each: mentions.sentences[each[0]]):
            for (first, ours), (second, theirs) in combinations([*same][:_MOST_IN_SENTENCE], 2):
                if mentions.quotations[first] == mentions.quotations[second]:
                    above = mentions.governors[second]
                    joined = above == first and mentions.relations[second] == "conj"
                    if joined or above == mentions.governors[first]:
                        in_clause[frozenset((ours, theirs))] += 1
                    elif not self._equated(first, second):
                        in_sentence[frozenset((ours, theirs))] += 1
        pairs = [(turn.tag, row) for turn in turns for row in turn.inside]
        pairs += [(a.tag, b.tag) for a, b in pairwise(turns) if b.begin - a.end < 10]
        for pair in pairs:
            if NO_ROW not in pair and (ours := names[pair[0]]) and (theirs := names[pair[1]]):
                in_clause[frozenset((ours, theirs))] += 1
        return in_clause, in_sentence

    def _equated(self, first: int, second: int) -> bool:
        between = self.mentions.lemmas[first:second][-6:]
        return not self.mentions.usage.naming.isdisjoint(between)

    def _precedence(self, name: Name) -> tuple[int, bool, int]:
        """Full names found the characters. Given names join them before surnames do."""
        if len(name.words) > 1:
            rank = -len(name.words)
        elif name.words[0] in self._given:
            rank = 0
        else:
            rank = 1 if name.title else 2
        return rank, not name.title, -len(self._rows[name])

    def _gender(self, name: Name) -> str | None:
        titles, mentions = self.mentions.lexicon.titles, self.mentions
        if by_title := titles.get(name.title or "") or (
            not name.title and titles.get(name.words[0])
        ):
            return by_title
        votes = self._votes[name].copy()
        tagged = Counter(mentions.genders[row] for row in self._rows[name])
        for gender in GENDERS:
            votes[gender] += 3 * (2 * tagged[gender] > tagged.total())
        ranked = sorted(GENDERS, key=votes.__getitem__)
        return ranked[1] if votes[ranked[1]] >= 2 * votes[ranked[0]] + 2 else None

    def _formal(self, word: str) -> frozenset[str]:
        return self.mentions.usage.formal_names.get(word, frozenset()) | {word}

    def _place(self, name: Name) -> None:
        gender, keys = self._gender(name), self._formal(name.words[0]) | {name.words[-1]}
        known = {each: None for key in sorted(keys) for each in self._by_word[key]}
        fitting = [each for each in known if self._fits(name, gender, each)]
        if not name.title and len(name.words) == 1 and not gender:
            # A bare surname is a man's, in the books that have both "Mr. Darcy" and "Miss Darcy".
            men = [each for each in fitting if each.gender == "masculine"]
            fitting = men if men and len(self._rows[name]) > RARE else fitting
        fitting.sort(key=lambda each: -len(each.rows))
        rivals = sum(len(each.rows) for each in fitting[1:])
        if fitting and len(fitting[0].rows) >= (_DOMINANCE + RARE * (rivals == 1)) * rivals:
            character = fitting[0]
        elif fitting and len(self._rows[name]) <= RARE and name not in self._labels:
            self.namesakes[name] = fitting
            return
        else:
            self.characters.append(character := Character())
        character.names.append(name)
        character.rows += self._rows[name]
        character.gender = character.gender or gender
        self.named[name] = character
        for key in keys:
            namesakes = self._by_word[key]
            if character not in namesakes and len(namesakes) < _MOST_NAMESAKES:
                namesakes.append(character)

    def _fits(self, name: Name, gender: str | None, character: Character) -> bool:
        if gender and character.gender and gender != character.gender:
            return False
        if name in self._labels and any(other in self._labels for other in character.names):
            return False
        if any(self._contradict(name, other) for other in character.names):
            return False
        if not any(self._shortens(name, other) for other in character.names):
            return False
        pairs = [frozenset((name, other)) for other in character.names]
        seen = float(sum(self._in_clause[pair] for pair in pairs))
        plain = any(set(name.words) <= set(other.words) for other in character.names)
        retitled = name.title and any(
            other.title not in (None, name.title) for other in character.names
        )
        if name.title or not plain:
            seen += (1 if retitled else _SAME_SENTENCE) * sum(
                self._in_sentence[pair] for pair in pairs
            )
        return seen < max(1, _SLIPS * min(len(self._rows[name]), len(character.rows)))

    def _same_given(self, word: str, other: str) -> bool:
        initial = min(len(word), len(other)) == 1 and word[0] == other[0]
        return initial or not self._formal(word).isdisjoint(self._formal(other))

    def _shortens(self, name: Name, full: Name) -> bool:
        """Whether all its words are in the other name, a nickname counting as its given name."""
        words, others = name.words, full.words
        if len(words) > 1:
            if len(others) > len(words) and self._is_relative(full):
                return False
            inside = all(word in others for word in words[1:])
            return inside and (self._same_given(words[0], others[0]) or words[0] in others)
        usage = self.mentions.usage
        if name.title and words[0] == others[-1] and len(others) > 1 and not full.title:
            # A "Mrs." seldom goes by her full name alone; her daughters do.
            return name.title not in usage.married_titles or not self._has_family(name, full)
        as_given = len(words[0]) > 1 and self._same_given(words[0], others[0])
        return words[0] in others or (as_given and len(others[0]) > 1)

    def _is_relative(self, name: Name) -> bool:
        """Whether it is introduced as "his son John Quincy Adams"."""
        rows = self._rows[name][:1]
        return any(self.mentions.possessor(row) != NO_ROW for row in rows)

    def _has_family(self, name: Name, full: Name) -> bool:
        unmarried, titles = self.mentions.usage.unmarried_titles, self.mentions.lexicon.titles
        if titles[name.title or ""] != "feminine":
            return False
        return any(Name(title, name.words) in self._rows for title in unmarried)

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
        return any(self._contradict(a, b) for a in character.names for b in other.names)

    def _contradict(self, name: Name, other: Name) -> bool:
        """Whether they cannot be one person's: Ann Lee and Bo Lee, Mrs. Lee and Miss Lee."""
        usage = self.mentions.usage
        if name.generation != other.generation:
            both_full = min(len(name.words), len(other.words)) > 1
            if both_full or (name.generation and other.generation):
                return True
        if name.title and other.title and name.title != other.title:
            classes = (usage.married_titles, usage.unmarried_titles)
            marital = [e for e in (name, other) if any(e.title in titles for titles in classes)]
            # Mrs. Forster is the wife of Colonel Forster, though Mr. Forster may be the colonel.
            women = [
                e for e in marital if self.mentions.lexicon.titles[e.title or ""] == "feminine"
            ]
            if len(marital) == 2 or women:
                return True
        if min(len(name.words), len(other.words)) == 1:
            return False
        shared = name.words[0] in other.words or other.words[0] in name.words
        first = shared or self._same_given(name.words[0], other.words[0])
        last = name.words[-1] in other.words or other.words[-1] in name.words
        return first != last
