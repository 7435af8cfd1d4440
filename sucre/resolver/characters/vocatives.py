"""Vocatives, found by their punctuation, since a parser mostly takes them for appositions."""

from sucre.preprocess.dialogue.quotations import QUOTES
from sucre.resolver.characters.mentions import Kind, Mentions

_LONGEST = 5
_PAUSES = QUOTES | {"", ",", ".", "!", "?", ";", ":", "—", "...", "…", "-", "--", "----"}


def is_vocative(mentions: Mentions, row: int, is_name: bool) -> bool:
    """Whether it is a person who is set off, as in: No, my dear Watson, not all."""
    begin = end = head = mentions.heads[row]
    person = is_name or mentions.people[row] or mentions.lower[head] in mentions.usage.honorifics
    if mentions.kinds[row] is not Kind.NOUN or not person or not mentions.lower[head][:1].isalpha():
        return False
    if mentions.lower[head] in mentions.usage.exclamations and mentions.ends[row] == head:
        return False
    # The markable may have swallowed what follows, or lack what comes before.
    while end < min(mentions.ends[row], head + _LONGEST) and mentions.strings[end + 1].istitle():
        end += 1
    while begin > max(head - _LONGEST, 0) and _extends(mentions, begin - 1, head):
        begin -= 1
    left, right = mentions.string(begin - 1), mentions.string(end + 1)
    opens = left in _PAUSES or mentions.sentences[begin - 1] != mentions.sentences[begin]
    if not opens or right not in _PAUSES:
        return False
    if left != "," and right not in (",", "!"):
        return False  # an answer: "Bingley."
    if not is_name or (left, right) == (",", "!"):
        return True
    if left == "," and _is_proper(mentions, begin - 2):
        return False  # a list
    following = mentions.string(end + 2) if right == "," else ""
    listed = following in ("and", "or") and _is_proper(mentions, end + 3)
    return not listed and following not in ("who", "whom", "whose")


def _extends(mentions: Mentions, word: int, head: int) -> bool:
    string, usage = mentions.lower[word], mentions.usage
    named = mentions.strings[word][:1].isupper() and mentions.pos[word] in ("N", "ADJ", None)
    fits = named or string in usage.endearments or string in usage.particles
    return fits and mentions.sentences[word] == mentions.sentences[head]


def _is_proper(mentions: Mentions, word: int) -> bool:
    return 0 <= word < len(mentions.strings) and mentions.types[word] == "proper"
