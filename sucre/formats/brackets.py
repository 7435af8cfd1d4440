"""Mentions as brackets on words: pairing them when reading, placing them when writing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sucre.corpus.document import Document, Span
from sucre.formats.round_trip import ReportLoss
from sucre.formats.source import MARKABLE_WORDS

Complain = Callable[[int, str], None]
"""Told of a broken mention: its word and the cause."""


@dataclass(slots=True)
class Bracket:
    word: int
    entity: str
    opens: bool
    closes: bool
    part: tuple[int, int] | None = None
    """Which part of a discontinuous mention it marks, and of how many."""
    text: str = ""
    """Everything that an opening bracket holds."""


@dataclass(slots=True)
class Mention:
    opening: Bracket
    spans: list[Span]


def pair(brackets: Iterable[Bracket], complain: Complain) -> list[Mention]:
    """The whole mentions, in the order they open. A bracket closes its entity's latest one."""
    mentions: list[Mention] = []
    unclosed: dict[object, list[tuple[int, Mention]]] = defaultdict(list)
    awaited: dict[object, list[Mention]] = defaultdict(list)
    for bracket in brackets:
        word, entity, part = bracket.word, bracket.entity, bracket.part
        opens, closes = bracket.opens, bracket.closes
        if opens and closes and part is None:
            mentions.append(Mention(bracket, [(word, word)]))
            continue
        stack = unclosed[entity, part]
        if opens and (part is None or part[0] == 1):
            mentions.append(Mention(bracket, []))
            stack.append((word, mentions[-1]))
        elif opens:
            earlier = awaited[entity, part]
            if earlier and earlier[-1].spans[-1][1] < word:
                stack.append((word, earlier.pop()))
            else:
                complain(
                    word, f"a later part of a mention of entity {entity} follows no earlier one"
                )
                stack.append((word, Mention(bracket, [])))
        if closes and stack:
            begin, mention = stack.pop()
            mention.spans.append((begin, word))
            if part:
                awaited[entity, (part[0] + 1, part[1])].append(mention)
        elif closes:
            complain(
                word, f"unbalanced bracket: a mention of entity {entity} closes but never opened"
            )
    return [mention for mention in mentions if _is_whole(mention, complain)]


def _is_whole(mention: Mention, complain: Complain) -> bool:
    opening, spans = mention.opening, mention.spans
    word, entity, part = opening.word, opening.entity, opening.part
    if not spans:
        complain(word, f"unbalanced bracket: a mention of entity {entity} opens but never closes")
    elif part and len(spans) != part[1]:
        complain(word, f"a mention of entity {entity} has {len(spans)} of its {part[1]} parts")
    elif spans[-1][1] - word >= MARKABLE_WORDS:
        complain(word, f"a mention of entity {entity} passes the limit of {MARKABLE_WORDS:,} words")
    else:
        return True
    return False


def place(mentions: Sequence[Mention]) -> dict[int, list[Bracket]]:
    """The brackets of each word, in the order that CorefUD prescribes."""
    pieces = [
        (begin, end, mention.opening, (number, len(mention.spans)) if mention.spans[1:] else None)
        for mention in mentions
        for number, (begin, end) in enumerate(mention.spans, 1)
    ]
    pieces.sort(key=lambda piece: (piece[0], -piece[1]))
    opening: dict[int, list[Bracket]] = defaultdict(list)
    closing: dict[int, list[Bracket]] = defaultdict(list)
    single: dict[int, list[Bracket]] = defaultdict(list)
    for begin, end, first, part in pieces:
        bracket = Bracket(begin, first.entity, True, begin == end, part, first.text)
        (single if begin == end else opening)[begin].append(bracket)
        if begin != end:
            closing[end].append(Bracket(end, first.entity, False, True, part))
    return {
        word: closing[word][::-1] + opening[word] + single[word]
        if opening[word]
        else single[word] + closing[word][::-1]
        for word in sorted({*opening, *closing, *single})
    }


def in_source_order(brackets: list[Bracket], chunks: list[str], source: list[str]) -> list[str]:
    """A word's written brackets as its source ordered them, if only their order differs."""
    # Among one entity's brackets, the order decides which mention ends where.
    opening = [each.entity for each in brackets if not each.closes]
    closing = {each.entity for each in brackets if not each.opens}
    harmless = len(set(opening)) == len(opening) and closing.isdisjoint(opening)
    return source if harmless and sorted(source) == sorted(chunks) else chunks


def ambiguous(mentions: Sequence[Mention]) -> list[int]:
    """The mentions to leave out so that the others' brackets read back as they were written.

    Brackets name only the entity, so two of its mentions that cross would swap their ends.
    """
    by_entity: dict[str, list[int]] = defaultdict(list)
    for index, mention in enumerate(mentions):
        by_entity[mention.opening.entity].append(index)
    refused = []
    for indices in by_entity.values():
        near: list[Mention] = []
        for index in sorted(indices, key=lambda index: mentions[index].spans[0][0]):
            mention = mentions[index]
            near = [each for each in near if each.spans[-1][1] >= mention.spans[0][0]]
            if not all(_nest(each, mention) for each in near) and not _reads_back([*near, mention]):
                refused.append(index)
            else:
                near.append(mention)
    return sorted(refused)


def _nest(first: Mention, second: Mention) -> bool:
    """Whether both are continuous, and one holds the other."""
    if first.spans[1:] or second.spans[1:]:
        return False
    (begin, end), (other_begin, other_end) = first.spans[0], second.spans[0]
    return (other_begin - begin) * (end - other_end) >= 0


def _reads_back(mentions: list[Mention]) -> bool:
    brackets = (bracket for cell in place(mentions).values() for bracket in cell)
    read = pair(brackets, lambda word, cause: None)
    return sorted(each.spans for each in read) == sorted(each.spans for each in mentions)


def cite(document: Document, markable: int) -> str:
    sentence = document.words["sentence"][document.markables["begin"][markable]] + 1
    return f"{document.name}, sentence {sentence}: '{document.text(markable)[:60]}'"


def place_markables(
    document: Document,
    mentions: Sequence[Mention],
    unwritable: dict[int, str],
    lose: ReportLoss,
) -> dict[int, list[Bracket]]:
    """Place a mention for each markable, and tell `lose` of each that the format cannot hold."""
    rows = [row for row in range(len(mentions)) if row not in unwritable]
    crossing = [rows[index] for index in ambiguous([mentions[row] for row in rows])]
    causes = unwritable | dict.fromkeys(crossing, "crosses another of its entity")
    for row, cause in sorted(causes.items()):
        lose(f"{cite(document, row)} {cause}")
    return place([mention for row, mention in enumerate(mentions) if row not in causes])
