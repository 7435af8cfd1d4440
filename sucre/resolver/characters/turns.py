"""The turns of quoted speech, each with the markables that hint at who speaks, and to whom."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from sucre.corpus.document import NO_ROW
from sucre.corpus.quotations import LONGEST_TITLE
from sucre.preprocess.dialogue.cues import SpeakerCues
from sucre.preprocess.dialogue.quotations import QUOTES, Quotation
from sucre.preprocess.syntax.dependencies import Syntax
from sucre.resolver.characters.mentions import Kind, Mentions
from sucre.resolver.characters.vocatives import is_vocative

_LONGEST_TAG = 12
_REACH = 150
"""How many words of narration on each side of a turn are searched for cues."""
_LEADS_ON = frozenset({",", ":", "—", "-", "--"})


@dataclass
class Turn:
    """What one speaker says at a stretch. The cues are markables, or NO_ROW."""

    number: int
    quotations: list[Quotation]
    tag: int = NO_ROW
    """The subject of its verb of speech."""
    verb: str | None = None
    told: int = NO_ROW
    """Whom the narration says that it is spoken to."""
    actor_before: int = NO_ROW
    """The last subject before it in its paragraph."""
    actor_after: int = NO_ROW
    announced: int = NO_ROW
    """The last subject of a paragraph of narration just before it."""
    reacts: int = NO_ROW
    """The first subject of a paragraph of narration just after it."""
    vocatives: list[int] = field(default_factory=list)
    inside: list[int] = field(default_factory=list)
    """Its markables, but for those in a quotation within it."""

    @property
    def begin(self) -> int:
        return self.quotations[0].begin

    @property
    def likely_speaker(self) -> int:
        """Going by its own paragraph alone."""
        rows = (self.tag, self.actor_before, self.actor_after)
        return next((row for row in rows if row != NO_ROW), NO_ROW)

    @property
    def end(self) -> int:
        return self.quotations[-1].end


class TurnFinder:
    """Reads the turns from the column `quotation`. `named` flags the markables that are names."""

    def __init__(self, mentions: Mentions, named: list[bool]) -> None:
        self._mentions, self._named = mentions, named

    def turns(self) -> list[Turn]:
        turns = list(self._quoted_turns())
        if not turns:
            return []
        mentions = self._mentions
        quotations = [quotation for turn in turns for quotation in turn.quotations]
        self._cues = SpeakerCues(mentions.document, Syntax(mentions.document), quotations)
        for turn in turns:
            self._find_tag(turn)
        turns = list(filter(self._is_speech, turns))
        starts = [0, *(turn.end + 1 for turn in turns)]
        stops = [*(turn.begin for turn in turns), len(mentions.strings)]
        for turn, start, stop in zip(turns, starts, stops[1:], strict=False):
            self._find_actors(turn, max(start, turn.begin - _REACH), min(stop, turn.end + _REACH))
            turn.inside = [row for each in turn.quotations for row in self._own_markables(each)]
            turn.vocatives = [
                row for row in turn.inside if is_vocative(mentions, row, self._named[row])
            ]
        return turns

    def _quoted_turns(self) -> Iterator[Turn]:
        turns, word = dict[int, Turn](), 0
        for number, run in groupby(self._mentions.quotations):
            begin, word = word, word + len(list(run))
            if number:
                turn = turns.setdefault(number, Turn(number, []))
                turn.quotations.append(Quotation(begin, word - 1))
        return iter(turns.values())

    def _find_tag(self, turn: Turn) -> None:
        mentions = self._mentions
        subjects = [*map(self._cues.speech_verb_subject, turn.quotations)]
        subjects.append(self._announcing_subject(turn))
        for word in (word for word in subjects if word != NO_ROW):
            # A parser may take the title for the subject, or a part of the name.
            while mentions.headed_by(word) == NO_ROW and mentions.governors[word] > word:
                word = mentions.governors[word]
            rows = (mentions.headed_by(word + step) for step in (0, 1, -1))
            row = next((row for row in rows if row != NO_ROW), NO_ROW)
            if row != NO_ROW and self._may_speak(row, turn):
                turn.tag = row
                self._read_tag(turn)
                return

    def _announcing_subject(self, turn: Turn) -> int:
        """The subject of a "said," that ends the paragraph before, or NO_ROW."""
        mentions, word = self._mentions, turn.begin - 1
        if word < 1 or mentions.strings[word] not in _LEADS_ON or mentions.quotations[word]:
            return NO_ROW
        before = range(word - 1, max(word - _LONGEST_TAG, -1), -1)
        narrated = (each for each in before if not mentions.quotations[each])
        verb = next((each for each in narrated if self._cues.verbs[each]), NO_ROW)
        return NO_ROW if verb == NO_ROW else int(self._cues.subjects[verb])

    def _may_speak(self, row: int, turn: Turn) -> bool:
        """A thing speaks only right beside its words: "said the kettle"."""
        mentions = self._mentions
        edges = (edge for quotation in turn.quotations for edge in quotation)
        near = any(mentions.begins[row] - 2 <= edge <= mentions.ends[row] + 3 for edge in edges)
        pronoun = mentions.pos[mentions.heads[row]] == "PRON"
        return self._is_person(row) or pronoun or (near and mentions.roles[row] != "attribute")

    def _read_tag(self, turn: Turn) -> None:
        """Its verb, and the first person after it who is an object: "said Ann, turning to Bo"."""
        mentions, head = self._mentions, self._mentions.heads[turn.tag]
        near = range(max(head - 3, 0), min(head + 4, len(mentions.strings)))
        verbs = (w for w in near if mentions.lemmas[w] in mentions.usage.verbs)
        verb = next((word for word in verbs if not mentions.quotations[word]), NO_ROW)
        turn.verb = None if verb == NO_ROW else mentions.lemmas[verb]
        after = mentions.ends[turn.tag] + 1
        for row in mentions.between(after, after + _LONGEST_TAG):
            word = mentions.heads[row]
            if mentions.sentences[word] != mentions.sentences[head]:
                break
            if any(mentions.quotations[head:word]):
                break
            led = mentions.string(mentions.begins[row] - 1) in mentions.usage.addressing
            is_object = mentions.roles[row] in ("object", "indirect_object")
            told = is_object and mentions.lemmas[mentions.governors[word]] in mentions.usage.verbs
            if self._is_person(row) and (told or (led and mentions.roles[row] != "possessor")):
                turn.told = row
                break

    def _is_speech(self, turn: Turn) -> bool:
        """A title or a borrowed phrase is short, has no tag, and is part of its sentence."""
        strings, paragraphs = self._mentions.strings, self._mentions.paragraphs
        opens = not turn.begin or paragraphs[turn.begin - 1] != paragraphs[turn.begin]
        if opens or turn.tag != NO_ROW:
            return True
        return any(
            end - begin > LONGEST_TITLE
            or not (strings[begin - 1].isalnum() or strings[end - 1].isalnum())
            for begin, end in turn.quotations
        )

    def _is_person(self, row: int) -> bool:
        kind = self._mentions.kinds[row]
        if kind is Kind.NOUN:
            return self._mentions.people[row] or self._named[row]
        return kind in (Kind.FIRST, Kind.THIRD)

    def _actors(self, start: int, stop: int) -> list[int]:
        """One person for each sentence of narration: its main subject, or else its first."""
        mentions, found = self._mentions, dict[int, tuple[int, int]]()
        for row in mentions.between(start, stop):
            head, role = mentions.heads[row], mentions.roles[row]
            if mentions.quotations[head] or not self._is_person(row):
                continue
            governor = mentions.governors[head]
            if role == "possessor" and mentions.relations[governor].startswith("nsubj"):
                rank = 2  # "Her face fell."
            elif role == "subject":
                rank = mentions.relations[governor] not in ("root", "parataxis", "conj")
            else:
                continue
            sentence = mentions.sentences[head]
            found[sentence] = min(found.get(sentence, (rank, row)), (rank, row))
        return [row for _, row in found.values()]

    def _find_actors(self, turn: Turn, start: int, stop: int) -> None:
        paragraphs = self._mentions.paragraphs
        opening = max(start, bisect_left(paragraphs, paragraphs[turn.begin]))
        closing = min(stop, bisect_right(paragraphs, paragraphs[turn.end]))
        turn.actor_before = [NO_ROW, *self._actors(opening, turn.begin)][-1]
        turn.actor_after = [*self._actors(turn.begin, closing), NO_ROW][0]
        if start < opening == turn.begin:
            earlier = bisect_left(paragraphs, paragraphs[opening - 1])
            if earlier >= start or turn.begin - start == _REACH:
                turn.announced = [NO_ROW, *self._actors(max(start, earlier), opening)][-1]
        if closing < stop:
            later = bisect_right(paragraphs, paragraphs[closing])
            if later <= stop or stop - turn.end == _REACH:
                turn.reacts = [*self._actors(closing, min(stop, later)), NO_ROW][0]

    def _own_markables(self, quotation: Quotation) -> Iterator[int]:
        """Without those between inner marks, where "I" is someone else."""
        mentions, start = self._mentions, quotation.begin
        strings, spaced = mentions.strings, mentions.document.words["space_after"]
        opened = NO_ROW
        for word in range(quotation.begin + 1, quotation.end):
            if strings[word] not in QUOTES or strings[word] == strings[quotation.begin]:
                continue
            if opened == NO_ROW and not strings[word - 1][-1:].isalnum() and not spaced[word]:
                opened = word
            elif opened != NO_ROW and not strings[word - 1][-1:].isalnum():
                yield from mentions.between(start, opened)
                start, opened = word, NO_ROW
            elif opened != NO_ROW and word - opened <= LONGEST_TITLE:
                opened = NO_ROW
        yield from mentions.between(start, quotation.end + 1)
