"""Coreference brackets such as `(1` and `1)`: matching them on reading, placing them on writing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from sucre.corpus.document import Document, Span
from sucre.formats.round_trip import ReportLoss
from sucre.formats.source import MARKABLE_WORDS

ReportBroken = Callable[[int, str], None]
"""Called for each broken mention, with its word's index and the cause."""


class Bracket(NamedTuple):
    word: int
    entity: str
    opens: bool
    closes: bool
    part: tuple[int, int] | None = None
    """Which part of a discontinuous mention it marks, and of how many."""
    text: str = ""
    """The whole text of an opening bracket, such as `e1-person-2` in CorefUD."""


class Mention(NamedTuple):
    opening: Bracket
    spans: list[Span]


# The same for reading, as plain tuples: they are made several times faster.
ReadBracket: TypeAlias = tuple[int, str, bool, bool, tuple[int, int] | None, str]
ReadMention: TypeAlias = tuple[ReadBracket, list[Span]]


def match_brackets(brackets: Iterable[ReadBracket], report: ReportBroken) -> list[ReadMention]:
    """Match brackets into mentions, in the order they open, and report those left incomplete.

    A closing bracket ends the most recently opened mention of its entity.
    """
    mentions: list[ReadMention] = []
    unclosed: dict[object, list[tuple[int, list[Span]]]] = defaultdict(list)
    awaiting_part: dict[object, list[list[Span]]] = defaultdict(list)
    for bracket in brackets:
        word, entity, opens, closes, part, _ = bracket
        if opens and closes and part is None:
            mentions.append((bracket, [(word, word)]))
            continue
        stack = unclosed[(entity, part) if part else entity]
        if opens:
            spans: list[Span] = []
            if part is None or part[0] == 1:
                mentions.append((bracket, spans))
            elif (earlier := awaiting_part[entity, part]) and earlier[-1][-1][1] < word:
                spans = earlier.pop()
            else:
                report(word, f"a later part of a mention of entity {entity} follows no earlier one")
            stack.append((word, spans))
        if closes and stack:
            begin, spans = stack.pop()
            spans.append((begin, word))
            if part:
                awaiting_part[entity, (part[0] + 1, part[1])].append(spans)
        elif closes:
            report(
                word, f"unbalanced bracket: a mention of entity {entity} closes but never opened"
            )
    return [mention for mention in mentions if _is_complete(mention, report)]


def _is_complete(mention: ReadMention, report: ReportBroken) -> bool:
    (word, entity, _, _, part, _), spans = mention
    if not spans:
        report(word, f"unbalanced bracket: a mention of entity {entity} opens but never closes")
    elif part and len(spans) != part[1]:
        report(word, f"a mention of entity {entity} has {len(spans)} of its {part[1]} parts")
    elif spans[-1][1] - word >= MARKABLE_WORDS:
        report(word, f"a mention of entity {entity} passes the limit of {MARKABLE_WORDS:,} words")
    else:
        return True
    return False


def _place_brackets(mentions: Sequence[Mention]) -> dict[int, list[Bracket]]:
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
    """A word's `chunks` (its brackets as text) in the source's order, if that means the same."""
    # Among one entity's brackets, the order decides which mention ends where.
    opening = [each.entity for each in brackets if not each.closes]
    closing = {each.entity for each in brackets if not each.opens}
    order_is_free = len(set(opening)) == len(opening) and closing.isdisjoint(opening)
    return source if order_is_free and sorted(source) == sorted(chunks) else chunks


def _ambiguous_mentions(mentions: Sequence[Mention]) -> list[int]:
    """The mentions to leave out so that the others' brackets read back as they were written.

    Brackets name only the entity, so two of its mentions that cross would swap their ends.
    """
    by_entity: dict[str, list[int]] = defaultdict(list)
    for index, mention in enumerate(mentions):
        by_entity[mention.opening.entity].append(index)
    refused = []
    for indices in by_entity.values():
        overlapping: list[Mention] = []
        for index in sorted(indices, key=lambda index: mentions[index].spans[0][0]):
            mention = mentions[index]
            overlapping = [each for each in overlapping if each.spans[-1][1] >= mention.spans[0][0]]
            nested = all(_are_nested(each, mention) for each in overlapping)
            if nested or _reads_back([*overlapping, mention]):
                overlapping.append(mention)
            else:
                refused.append(index)
    return sorted(refused)


def _are_nested(first: Mention, second: Mention) -> bool:
    """Whether both are continuous, and one holds the other."""
    if first.spans[1:] or second.spans[1:]:
        return False
    (begin, end), (other_begin, other_end) = first.spans[0], second.spans[0]
    return (other_begin - begin) * (end - other_end) >= 0


def _reads_back(mentions: list[Mention]) -> bool:
    """Whether writing and then matching the brackets gives the same spans."""
    brackets = (bracket for cell in _place_brackets(mentions).values() for bracket in cell)
    read = match_brackets(brackets, lambda word, cause: None)
    return sorted(spans for _, spans in read) == sorted(each.spans for each in mentions)


def describe_markable(document: Document, markable: int) -> str:
    """Its document, sentence and text, for a message."""
    sentence = document.words["sentence"][document.markables["begin"][markable]] + 1
    return f"{document.name}, sentence {sentence}: '{document.text(markable)[:60]}'"


def place_markables(
    document: Document,
    mentions: Sequence[Mention],
    unwritable: dict[int, str],
    report_loss: ReportLoss,
) -> dict[int, list[Bracket]]:
    """The brackets of each word, without the markables that the format cannot hold.

    `mentions` has one for each markable, and `unwritable` the cause for each that the caller
    rules out. Those and the ambiguous ones are reported.
    """
    rows = [row for row in range(len(mentions)) if row not in unwritable]
    crossing = [rows[index] for index in _ambiguous_mentions([mentions[row] for row in rows])]
    causes = unwritable | dict.fromkeys(crossing, "crosses another of its entity")
    for row, cause in sorted(causes.items()):
        report_loss(f"{describe_markable(document, row)} {cause}")
    return _place_brackets([mention for row, mention in enumerate(mentions) if row not in causes])
