"""The edits of a document's chains. Each gives the new mentions, and leaves the old as they are."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple
from unicodedata import bidirectional

from sucre.analysis.excerpts import shortened
from sucre.corpus.document import NO_ROW, ZERO, Document, Span
from sucre.corpus.errors import SucreError
from sucre.corpus.mentions import Mention
from sucre.corpus.zeros import RELATIONS
from sucre.correction.differences import Difference, DifferenceKind
from sucre.correction.documents import with_heads

LONGEST_NAME = 100


class Edited(NamedTuple):
    mentions: Collection[Mention]
    description: str
    decided: tuple[str, ...] = ()
    """The sites that the edit decides. The first is the one to show."""


def clean_name(name: str, of_what: str) -> str:
    name = " ".join(name.split())
    # Joiners and marks of direction are not printable, but some scripts need them.
    if len(name) > LONGEST_NAME or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        raise SucreError(
            f"the name of {of_what} has up to {LONGEST_NAME} characters, and no control characters"
        )
    return name


def _in_quotes(text: str) -> str:
    """Unicode's isolates keep right-to-left words from reordering the sentence around them."""
    is_mixed = not {"R", "AL"}.isdisjoint(map(bidirectional, text))
    return f"“\u2068{text}\u2069”" if is_mixed else f"“{text}”"


def _chains(mentions: Iterable[Mention]) -> dict[int, bool]:
    """Whether each entity has several markables, in order of appearance."""
    return {entity: size > 1 for entity, size in Counter(e.entity for e in mentions).items()}


def numbered(mentions: Collection[Mention], before: Iterable[Mention] = ()) -> list[Mention]:
    """A chain keeps its number, and so its colour. A new one gets the lowest that no chain has."""
    was_chain, is_chain = _chains(before), _chains(mentions)
    kept = {entity for entity, chain in is_chain.items() if chain and was_chain.get(entity)}
    free = (number for number in count(1) if number not in kept)
    numbers = {e: next(free) for e, chain in is_chain.items() if chain and e not in kept}
    taken = kept | {*numbers.values()}
    spare = (number for number in count(1) if number not in taken and number not in is_chain)
    numbers |= {e: next(spare) for e, chain in is_chain.items() if not chain and e in taken}
    return [e._replace(entity=numbers[e.entity]) if e.entity in numbers else e for e in mentions]


class Edits:
    """Markables are named by id, and an entity by any of its markables."""

    def __init__(self, key: Document, mentions: Mapping[int, Mention]) -> None:
        self._key, self._mentions = key, mentions

    def add(self, spans: Sequence[Span], to: int | None = None) -> Edited:
        return self._added(self._spanning(spans), to)

    def add_zero(self, host: int, place: int | None = None, role: str = "subject") -> Edited:
        """A dropped pronoun of this word. `place` counts the words before it."""
        sentences, place = self._key.words["sentence"], host if place is None else place
        self._check_words([(host, host)])
        start, stop = sentences.searchsorted([sentences[host], sentences[host] + 1])
        if not start <= place <= stop or role not in RELATIONS or self._key.words["empty"][host]:
            raise SucreError("a zero belongs to a word of its sentence, and has a syntactic role")
        return self._added(Mention(((place, place - 1),), host, 0, None, True, role), None)

    def resize(self, markable: int, spans: Sequence[Span]) -> Edited:
        if self._mention(markable).is_zero:
            raise SucreError("a zero has no words, so it cannot be resized")
        self._check_free(new := self._spanning(spans))
        return self._resized(markable, new)

    def delete(self, markable: int) -> Edited:
        old = self._mention(markable)
        return self._edited({markable: None}, f"Deleted {self.quoted(old)}", old)

    def move(self, markable: int, to: int) -> Edited:
        """One markable, to another entity."""
        what = f"Moved {self.quoted(self._mention(markable))} to {self._entity_text(to)}"
        return self._joined(markable, [markable], to, what)

    def merge(self, markable: int, to: int) -> Edited:
        what = f"Merged {self._entity_text(markable)} into {self._entity_text(to)}"
        return self._joined(markable, self._members(markable), to, what)

    def split(self, markable: int, onward: bool = False) -> Edited:
        """A new entity of this markable; with `onward`, of the later ones of its entity too."""
        members = self._members(markable)
        leaving = members[members.index(markable) :] if onward else [markable]
        if len(leaving) == len(members):
            cause = "is the first of its entity" if members[1:] else "is alone in its entity"
            raise SucreError(f"there is nothing to split: this markable {cause}")
        return self._split(markable, leaving)

    def name(self, markable: int, name: str) -> Edited:
        """An empty name takes the entity's away."""
        new, entity = clean_name(name, "an entity") or None, self._mention(markable).entity
        if new and any(each.name == new and each.entity != entity for each in self._all()):
            raise SucreError(f"another entity is named “{new}”; merge them, or pick another name")
        changes = {e: self._mentions[e]._replace(name=new) for e in self._members(markable)}
        entity_text = self._entity_text(markable)
        what = (
            f"Named {entity_text} {_in_quotes(new)}" if new else f"Took the name from {entity_text}"
        )
        return self._edited(changes, what)

    def confirm(self, markable: int) -> Edited:
        mention = self._mention(markable)
        return self._edited({}, f"Confirmed {self.quoted(mention)}", mention)

    def dismiss(self, proposal: Mention) -> Edited:
        self._check_words([(proposal.head, proposal.head)] if proposal.is_zero else proposal.spans)
        return self._edited({}, f"Left {self.quoted(proposal)} unmarked", proposal)

    def settle(self, difference: Difference, theirs: Mapping[int, Mention]) -> Edited:
        """Take the other side's decision."""
        kind, own, other, joins, group = difference
        if own is None:
            return self._added(theirs[other or 0]._replace(name=None), joins)
        if other is None:
            return self.delete(own)
        if kind is DifferenceKind.SPAN:
            return self._resized(own, theirs[other])
        if joins is None:
            return self._split(own, group)
        what = f"Moved {self._group_text(own, group)} to {self._entity_text(joins)}"
        return self._joined(own, group, joins, what)

    def quoted(self, mention: Mention) -> str:
        strings = self._key.words["string"]
        parts = (shortened(strings[begin : end + 1].tolist()) for begin, end in mention.spans)
        return _in_quotes(
            f"{ZERO} ({strings[mention.head]})" if mention.is_zero else " … ".join(parts)
        )

    def _all(self) -> Iterable[Mention]:
        return self._mentions.values()

    def _mention(self, markable: int) -> Mention:
        if markable not in self._mentions:
            raise SucreError(f"the document has no markable {markable}; reload the page")
        return self._mentions[markable]

    def _members(self, markable: int) -> list[int]:
        entity = self._mention(markable).entity
        return [number for number, each in self._mentions.items() if each.entity == entity]

    def _entity_text(self, markable: int) -> str:
        """Its name, or else its first markable that is no pronoun."""
        pos, members = self._key.words["pos"], [self._mentions[e] for e in self._members(markable)]
        first = next((e for e in members if pos[e.head] != "PRON" and not e.is_zero), members[0])
        return _in_quotes(first.name) if first.name else self.quoted(first)

    def _group_text(self, markable: int, group: Sequence[int]) -> str:
        return self.quoted(self._mention(markable)) + f" and {len(group) - 1} more" * bool(
            group[1:]
        )

    def _new_entity(self) -> int:
        return max((each.entity for each in self._all()), default=0) + 1

    def _check_words(self, spans: Sequence[Span]) -> None:
        if not spans or not all(0 <= a <= b < len(self._key.words) for a, b in spans):
            raise SucreError("a markable needs at least one word, and only the document's")

    def _spanning(self, spans: Sequence[Span]) -> Mention:
        """With no entity yet. Spans that touch or overlap become one."""
        self._check_words(spans)
        joined: list[Span] = []
        for begin, end in sorted(spans):
            if joined and begin <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((begin, end))
        return with_heads(self._key, [Mention(tuple(joined), NO_ROW, 0)])[0]

    def _check_free(self, new: Mention) -> None:
        if any(each.spans == new.spans and each.site == new.site for each in self._all()):
            raise SucreError(f"{self.quoted(new)} is a markable already")

    def _added(self, new: Mention, to: int | None) -> Edited:
        self._check_free(new)
        what = f"Added {self.quoted(new)}"
        if to is None:
            new = new._replace(entity=self._new_entity())
        else:
            new = new._replace(entity=self._mention(to).entity, name=self._mention(to).name)
            what += f" to {self._entity_text(to)}"
        return self._edited({NO_ROW: new}, what, new)

    def _resized(self, markable: int, new: Mention) -> Edited:
        old = self._mention(markable)
        new = new._replace(entity=old.entity, name=old.name)
        what = f"Resized {self.quoted(old)} to {self.quoted(new)}"
        return self._edited({markable: new}, what, new, old)

    def _joined(self, markable: int, moving: Sequence[int], to: int, description: str) -> Edited:
        """A whole entity that joins an unnamed one, or a singleton, brings its name or number."""
        own, target, staying = self._mention(markable), self._mention(to), self._members(to)
        if own.entity == target.entity:
            raise SucreError("both are in one entity already")
        entity, name = target.entity, target.name
        if len(moving) == len(self._members(markable)):
            entity, name = entity if staying[1:] else own.entity, name or own.name
        changes = {
            each: self._mentions[each]._replace(entity=entity, name=name)
            for each in (*moving, *staying)
        }
        return self._edited(changes, description, own)

    def _split(self, markable: int, leaving: Sequence[int]) -> Edited:
        entity = self._new_entity()
        changes = {e: self._mentions[e]._replace(entity=entity, name=None) for e in leaving}
        what = f"Split {self._group_text(markable, leaving)} from {self._entity_text(markable)}"
        return self._edited(changes, what, self._mention(markable))

    def _edited(
        self, changes: Mapping[int, Mention | None], description: str, *decided: Mention
    ) -> Edited:
        mentions = [*filter(None, {**self._mentions, **changes}.values())]
        sites = tuple(each.site for each in decided)
        return Edited(numbered(mentions, self._all()), description, sites)
