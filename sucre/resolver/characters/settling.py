"""The order of settling: the cast, a draft of the entities, the speakers, the final entities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import ScoredLinks
from sucre.corpus.quotations import Speech, quotation_table
from sucre.corpus.table import Array, Table
from sucre.corpus.turns import LabelledTurn, label_key, labelled_turns
from sucre.resolver.characters.attribution import Attribution, Guess, attribute
from sucre.resolver.characters.cast import Cast
from sucre.resolver.characters.entities import NARRATOR, SURE, Entities, Entity, Ground, Part
from sucre.resolver.characters.linking import Linker, options_by_anaphor
from sucre.resolver.characters.links import SettledLinks, settled_links
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.names import NameReader
from sucre.resolver.characters.narrator import narrator_names
from sucre.resolver.characters.turns import Turn, TurnFinder

_LIKELY = 0.9
"""The confidence in a narrator's name, and that "you" is a labelled turn's addressee."""


class Settled(NamedTuple):
    links: SettledLinks
    quotations: Table


def settle(
    document: Document, scored: ScoredLinks, antecedents: Array, threshold: float
) -> Settled:
    """`antecedents` are the model's own choices among the `scored` links."""
    text = _Text(document, scored, antecedents, threshold)
    draft = _Pass(text, ())
    final = draft
    if text.turns:
        said = attribute(text.mentions, text.turns, draft.entities, draft.rivals)
        final = _Pass(text, said)
    links = settled_links(final.entities, scored, antecedents, threshold)
    return Settled(links, quotation_table(final.speeches()))


class _Text:
    """What both passes know."""

    def __init__(
        self, document: Document, scored: ScoredLinks, antecedents: Array, threshold: float
    ) -> None:
        self.mentions = mentions = Mentions(document)
        self.options, self.threshold = options_by_anaphor(scored, len(mentions)), threshold
        reader = NameReader(mentions)
        self.names = [*map(reader.of_markable, range(len(mentions)))]
        self.labelled = labelled_turns(document)
        for turn in self.labelled:
            for row in mentions.between(turn.label.start, turn.label.stop):
                self.names[row] = None
        finder = TurnFinder(mentions, self.names)
        # A labelled turn that opens with a quotation mark is its speaker's, and quotes no one.
        openings = {turn.words.start for turn in self.labelled}
        turns = finder.turns()
        said = (mentions.between(turn.words.start, turn.words.stop) for turn in self.labelled)
        self.vocatives = {row for rows in said for row in rows if finder.is_vocative(row)}
        self.vocatives.update(*(turn.vocatives for turn in turns))
        self.turns = [turn for turn in turns if turn.begin not in openings]
        self.own_words = {turn.begin: turn for turn in turns if turn.begin in openings}
        parties = (each for turn in self.labelled for each in (turn.speaker, turn.addressee))
        labels = {label_key(label): label for label in parties if label}
        self.label_names = {key: reader.of_label(label) for key, label in labels.items()}
        named = filter(None, self.label_names.values())
        self.cast = Cast(mentions, self.names, turns, antecedents, named)
        self.narrator = narrator_names(mentions, self.turns, self.cast)


class _Pass:
    """Puts names, "I" and "you" in their entities, and then links the other markables."""

    def __init__(self, text: _Text, said: Sequence[Attribution]) -> None:
        self._text, self._mentions, self._said = text, text.mentions, said
        self.entities, self._fixed = Entities(text.mentions.genders), set[int]()
        self._anchors: dict[Entity | int | str, int] = {}
        """A markable of each speaker, who is a draft's entity, a stranger's number or a label."""
        self._parties: dict[tuple[int, Part], int] = {}
        for character in text.cast.characters:
            if character.rows:
                self._join(character.rows, Ground.NAME)
                entity = self.entities.of[character.rows[0]]
                entity.character, entity.gender = character, character.gender
        for number, labelled in enumerate(text.labelled, 1):
            self._fix_labelled(labelled, -number)
        self._fix_narrator()
        for number, turn in enumerate(text.turns):
            self._fix_quoted(turn, said[number] if said else None)
        linker = Linker(text.cast, text.options, text.threshold, self.entities)
        linker.link(self._fixed, text.vocatives)
        self.rivals = linker.rivals

    def _join(self, rows: list[int], ground: Ground) -> None:
        for earlier, row in pairwise(sorted(rows)):
            self.entities.merge(row, earlier, ground, SURE)
        self._fixed.update(rows)

    def _of_kind(self, rows: list[int], kind: Kind) -> list[int]:
        return [row for row in rows if self._mentions.kinds[row] is kind]

    def _mark(self, rows: list[int], turn: int, part: Part) -> None:
        for row in rows:
            self.entities.of[row].parts[turn] = part

    def _fix_labelled(self, turn: LabelledTurn, number: int) -> None:
        mentions, text = self._mentions, self._text
        rows = mentions.between(turn.words.start, turn.words.stop)
        if quoted := text.own_words.get(turn.words.start):
            rows = quoted.inside
        else:
            rows = [row for row in rows if not mentions.is_quoted(row)]
        self._mark(self._of_kind(rows, Kind.THIRD), number, Part.SPOKEN_OF)
        label = mentions.between(turn.label.start, turn.label.stop)[-1:]
        self._give_label(
            label + self._of_kind(rows, Kind.FIRST), turn.speaker, number, Part.SPEAKER
        )
        addressed = self._of_kind(rows, Kind.SECOND)
        if not turn.addressee or label_key(turn.addressee) == label_key(turn.speaker):
            self._mark(addressed, number, Part.ADDRESSEE)
            return
        self._give_label(addressed, turn.addressee, number, Part.ADDRESSEE)
        self._name_addressee(self._parties.get((number, Part.ADDRESSEE), NO_ROW), rows)

    def _name_addressee(self, hearer: int, rows: list[int]) -> None:
        """In "Agent: Thank you, Tom", the one labelled "Customer" gets a name."""
        cast, of = self._text.cast, self.entities.of
        called = (row for row in rows if row in self._text.vocatives and cast.character_of(row))
        row = next(called, NO_ROW)
        if NO_ROW in (hearer, row) or not cast.is_role(of[hearer].character):
            return
        if of[hearer].admits(of[row]):
            self.entities.merge(hearer, row, Ground.ADDRESSEE, _LIKELY)

    def _give_label(self, rows: list[int], label: str, turn: int, part: Part) -> None:
        key, cast = label_key(label), self._text.cast
        name = self._text.label_names[key]
        character = cast.named[name] if name else None
        if key not in self._anchors:
            # Two labels may be read as one name, as "ann_b" and "Ann B" are.
            named = (
                [row for row in character.rows[:1] if not self.entities.of[row].label]
                if character
                else []
            )
            if not (found := named + rows):
                return
            entity = self.entities.of[self._anchors.setdefault(key, found[0])]
            entity.label, entity.character = key, character
        anchor = self._parties[turn, part] = self._anchors[key]
        ground = Ground.SPEAKER if part is Part.SPEAKER else Ground.ADDRESSEE
        self._join(rows, ground)
        if rows:
            self.entities.merge(
                min(rows), anchor, ground, SURE if part is Part.SPEAKER else _LIKELY
            )
        self._mark([anchor], turn, part)

    def _fix_narrator(self) -> None:
        mentions, text = self._mentions, self._text
        free = [row for row in range(len(mentions)) if row not in self._fixed]
        rows = [row for row in self._of_kind(free, Kind.FIRST) if not mentions.is_quoted(row)]
        if not rows or not (text.turns or mentions.is_book):
            return
        self._join(rows, Ground.NARRATOR)
        self._anchors[NARRATOR], self.entities.of[rows[0]].label = rows[0], NARRATOR
        for character in text.narrator:
            if not self.entities.of[character.rows[0]].label:
                self.entities.merge(character.rows[0], rows[0], Ground.NARRATOR, _LIKELY)

    def _fix_quoted(self, turn: Turn, said: Attribution | None) -> None:
        speaking, addressed = (self._of_kind(turn.inside, k) for k in (Kind.FIRST, Kind.SECOND))
        spoken_of = self._of_kind(turn.inside, Kind.THIRD)
        self._mark(spoken_of, turn.number, Part.SPOKEN_OF)
        addressed += [row for row in turn.vocatives[:1] if not self._text.names[row]]
        if said and turn.tag != NO_ROW and turn.tag not in self._fixed:
            speaking.append(turn.tag)
        self._give_part(speaking, said.speaker if said else None, turn, Part.SPEAKER)
        # Two people whom a news story quotes in turn speak of each other, and not to each other.
        answered = said and said.answered and (self._mentions.is_book or not spoken_of)
        heard = addressed or turn.vocatives or turn.told != NO_ROW or answered
        self._give_part(addressed, said.addressee if said and heard else None, turn, Part.ADDRESSEE)

    def _give_part(self, rows: list[int], guess: Guess | None, turn: Turn, part: Part) -> None:
        ground = Ground.SPEAKER if part is Part.SPEAKER else Ground.ADDRESSEE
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
        if not guess or guess.confidence < self._text.threshold:
            return NO_ROW
        person = guess.person
        if isinstance(person, int):
            return (
                self._anchors.setdefault(person, rows[0])
                if rows
                else self._anchors.get(person, NO_ROW)
            )
        if person.label:
            return self._anchors[person.label]
        if person.character and person.character.rows:
            return person.character.rows[0]
        # Of someone unnamed, the mention nearest to their first turn. The rest may be linked anew.
        place = rows[0] if rows else person.first
        return self._anchors.setdefault(person, min(person.rows, key=lambda row: abs(row - place)))

    def speeches(self) -> Iterator[Speech]:
        text, found = self._text, []
        for number, labelled in enumerate(text.labelled, 1):
            if labelled.words:
                parties = (self._parties.get((-number, part), NO_ROW) for part in _PARTIES)
                edges = labelled.words[0], labelled.words[-1]
                labels = labelled.speaker, labelled.addressee
                found.append([Speech(*edges, 0, *parties, 1.0, *labels)])
        for turn, said in zip(text.turns, self._said, strict=True):
            speaker, addressee = (self._parties[turn.number, part] for part in _PARTIES)
            sure = said.speaker.confidence
            found.append([Speech(*each, 0, speaker, addressee, sure) for each in turn.quotations])
        for number, parts in enumerate(sorted(found, key=lambda parts: parts[0].begin), 1):
            yield from (speech._replace(turn=number) for speech in parts)


_PARTIES = (Part.SPEAKER, Part.ADDRESSEE)
