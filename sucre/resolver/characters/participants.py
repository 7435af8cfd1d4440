"""Putting names, "I" and "you" in their entities, before the other markables are linked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sucre.corpus.document import NO_ROW
from sucre.corpus.quotations import Speech, labelled_speech, numbered
from sucre.corpus.turns import LabelledTurn, label_key
from sucre.resolver.characters.entities import NARRATOR, SURE, Entities, Entity, Ground, Part
from sucre.resolver.characters.mentions import Kind
from sucre.resolver.characters.speakers.attribution import Attribution, Guess
from sucre.resolver.characters.story import Story
from sucre.resolver.characters.turns import Turn

_LIKELY = 0.9
"""The confidence in a narrator's name, and that "you" is a labelled turn's addressee."""
_NARRATION = 0
"""Its number as a turn. Quoted turns count up from it, and labelled turns down."""
_PARTIES = {Part.SPEAKER: Ground.SPEAKER, Part.ADDRESSEE: Ground.ADDRESSEE}


class Participants:
    """`said` has the parties to each quoted turn. Without it, each turn's "I" stays by itself."""

    def __init__(self, story: Story, said: Sequence[Attribution]) -> None:
        self._story, self._mentions, self._said = story, story.mentions, said
        self.entities, self.fixed = Entities(story.mentions.genders), set[int]()
        self._anchors: dict[Entity | int | str, int] = {}
        """A markable of each speaker, who is a draft's entity, a stranger's number or a label."""
        self._parties: dict[tuple[int, Part], int] = {}
        for character in story.cast.characters:
            if character.rows:
                self._join(character.rows, Ground.NAME)
                entity = self.entities.of[character.rows[0]]
                entity.character, entity.gender = character, character.gender
        for number, labelled in enumerate(story.labelled, 1):
            self._fix_labelled(labelled, -number)
        self._fix_narrator()
        for number, turn in enumerate(story.turns):
            self._fix_quoted(turn, said[number] if said else None)

    def _join(self, rows: list[int], ground: Ground) -> None:
        for earlier, row in pairwise(sorted(rows)):
            self.entities.merge(row, earlier, ground, SURE)
        self.fixed.update(rows)

    def _of_kind(self, rows: list[int], kind: Kind) -> list[int]:
        return [row for row in rows if self._mentions.kinds[row] is kind]

    def _mark(self, rows: list[int], turn: int, part: Part) -> None:
        for row in rows:
            self.entities.of[row].parts[turn] = part

    def _fix_labelled(self, turn: LabelledTurn, number: int) -> None:
        mentions, story = self._mentions, self._story
        rows = mentions.between(turn.words.start, turn.words.stop)
        if quoted := story.own_words.get(turn.words.start):
            rows = quoted.inside
        else:
            rows = [row for row in rows if not mentions.is_quoted(row)]
        self._mark(self._of_kind(rows, Kind.THIRD), number, Part.SPOKEN_OF)
        label = mentions.between(turn.label.start, turn.label.stop)[-1:]
        speaking = label + self._of_kind(rows, Kind.FIRST)
        self._give_label(speaking, turn.speaker, number, Part.SPEAKER)
        addressed = self._of_kind(rows, Kind.SECOND)
        if not turn.addressee or label_key(turn.addressee) == label_key(turn.speaker):
            self._mark(addressed, number, Part.ADDRESSEE)
            return
        self._give_label(addressed, turn.addressee, number, Part.ADDRESSEE)
        self._name_addressee(self._parties.get((number, Part.ADDRESSEE), NO_ROW), rows)

    def _name_addressee(self, hearer: int, rows: list[int]) -> None:
        """In "Agent: Thank you, Tom", the one labelled "Customer" gets a name."""
        cast, of = self._story.cast, self.entities.of
        called = (row for row in rows if row in self._story.vocatives and cast.character_of(row))
        row = next(called, NO_ROW)
        if NO_ROW in (hearer, row) or not cast.is_role(of[hearer].character):
            return
        if of[hearer].admits(of[row]):
            self.entities.merge(hearer, row, Ground.ADDRESSEE, _LIKELY)

    def _give_label(self, rows: list[int], label: str, turn: int, part: Part) -> None:
        key, cast = label_key(label), self._story.cast
        name = self._story.label_names[key]
        character = cast.named[name] if name else None
        if key not in self._anchors:
            # Two labels may be read as one name, as "ann_b" and "Ann B" are.
            named = character.rows[:1] if character else []
            named = [row for row in named if not self.entities.of[row].label]
            if not (found := named + rows):
                return
            entity = self.entities.of[self._anchors.setdefault(key, found[0])]
            entity.label, entity.character = key, character
        anchor = self._parties[turn, part] = self._anchors[key]
        ground = _PARTIES[part]
        self._join(rows, ground)
        if rows:
            confidence = SURE if part is Part.SPEAKER else _LIKELY
            self.entities.merge(min(rows), anchor, ground, confidence)
        self._mark([anchor], turn, part)

    def _fix_narrator(self) -> None:
        mentions, story = self._mentions, self._story
        narrated = (row for row in range(len(mentions)) if not mentions.is_quoted(row))
        free = [row for row in narrated if row not in self.fixed]
        rows = self._of_kind(free, Kind.FIRST)
        if not rows or not (story.turns or mentions.is_book):
            return
        self._join(rows, Ground.NARRATOR)
        self._mark(rows[:1], _NARRATION, Part.SPEAKER)
        self._mark(self._of_kind(free, Kind.THIRD), _NARRATION, Part.SPOKEN_OF)
        self._anchors[NARRATOR], self.entities.of[rows[0]].label = rows[0], NARRATOR
        for character in story.narrator:
            if not self.entities.of[character.rows[0]].label:
                self.entities.merge(character.rows[0], rows[0], Ground.NARRATOR, _LIKELY)

    def _fix_quoted(self, turn: Turn, said: Attribution | None) -> None:
        speaking, addressed = (self._of_kind(turn.inside, k) for k in (Kind.FIRST, Kind.SECOND))
        spoken_of = self._of_kind(turn.inside, Kind.THIRD)
        # Outside a book, what has no sign of a speaker may be a title, or a mark left open.
        if self._mentions.is_book or speaking or addressed or turn.tag != NO_ROW:
            self._mark(spoken_of + self._described(turn), turn.number, Part.SPOKEN_OF)
        addressed += [row for row in turn.vocatives[:1] if not self._story.names[row]]
        if said and turn.tag != NO_ROW and turn.tag not in self.fixed:
            speaking.append(turn.tag)
        self._give_part(speaking, said.speaker if said else None, turn, Part.SPEAKER)
        # Two people whom a news report quotes in turn speak of each other, and not to each other.
        answered = said and said.answered and (self._mentions.is_book or not spoken_of)
        heard = addressed or turn.vocatives or turn.told != NO_ROW or answered
        self._give_part(addressed, said.addressee if said and heard else None, turn, Part.ADDRESSEE)

    def _described(self, turn: Turn) -> list[int]:
        """The people whom a turn speaks of by a noun: "Mother has been calling you"."""
        mentions, story = self._mentions, self._story
        return [
            row
            for row in self._of_kind(turn.inside, Kind.NOUN)
            if mentions.people[row] and row not in self.fixed and row not in story.vocatives
            if mentions.roles[row] in ("subject", "object", "possessor")
        ]

    def _give_part(self, rows: list[int], guess: Guess | None, turn: Turn, part: Part) -> None:
        ground = _PARTIES[part]
        self._join(rows, ground)
        self._mark(rows[:1], turn.number, part)
        anchor = self._anchor(guess, rows)
        if guess and anchor != NO_ROW:
            theirs = self.entities.of[anchor]
            if theirs.parts.setdefault(turn.number, part) is not part:
                anchor = NO_ROW
            elif rows:
                self.entities.merge(min(rows), anchor, ground, min(guess.confidence, SURE))
        self._parties[turn.number, part] = [*rows, NO_ROW][0] if anchor == NO_ROW else anchor

    def _anchor(self, guess: Guess | None, rows: list[int]) -> int:
        if not guess or guess.confidence < self._story.threshold:
            return NO_ROW
        person = guess.person
        if isinstance(person, int):
            if rows:
                self._anchors.setdefault(person, rows[0])
        elif person.label:
            return self._anchors[person.label]
        elif person.character and person.character.rows:
            return person.character.rows[0]
        elif person not in self._anchors:
            # Of someone unnamed, the mention nearest to their first turn. The rest are linked anew.
            place = rows[0] if rows else person.first
            self._anchors[person] = min(person.rows, key=lambda row: abs(row - place))
        return self._anchors.get(person, NO_ROW)

    def speeches(self) -> Iterator[Speech]:
        story, found = self._story, []
        for number, labelled in enumerate(story.labelled, 1):
            if labelled.words:
                speaker, addressee = (self._parties.get((-number, p), NO_ROW) for p in _PARTIES)
                found.append([labelled_speech(labelled, speaker, addressee)])
        for turn, said in zip(story.turns, self._said, strict=True):
            speaker, addressee = (self._parties[turn.number, part] for part in _PARTIES)
            sure = said.speaker.confidence
            found.append([Speech(*each, 0, speaker, addressee, sure) for each in turn.quotations])
        return numbered(found)
