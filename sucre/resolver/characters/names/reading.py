"""Reading a markable, or a speaker's label, as a personal name."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sucre.corpus.quotations import NICKNAME_MARKS
from sucre.resolver.characters.mentions import Kind, Mentions

_REACH = 6
"""How many words on each side of its head a name may have."""
_JOINERS = NICKNAME_MARKS | {"-", "."}
_LABEL_WORD = re.compile(r"[A-Z][a-z]+(?=[A-Z][a-z])|[^\W_]+")


class Name(NamedTuple):
    """In lower case, without full stops. A title that stands alone, as "the Queen", is a word."""

    title: str | None
    words: tuple[str, ...]
    generation: str | None = None


class NameReader:
    """A tagger errs on single words, so a word's capitals throughout the text count too."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self._titles = mentions, mentions.lexicon.titles
        strings, sentences = mentions.strings, mentions.sentences
        self._capitals = Counter[str]()
        """How much more often each word has a capital in mid-sentence than none."""
        if mentions.lexicon.capitals_mark_names:
            for word, string in enumerate(strings[1:], 1):
                if string.islower():
                    self._capitals[string] -= 1
                elif string[:1].isupper() and sentences[word - 1] == sentences[word]:
                    inside = strings[word - 1][-1:].isalnum() or strings[word - 1] == ","
                    self._capitals[mentions.lower[word]] += inside

    def of_markable(self, row: int) -> Name | None:
        mentions = self._mentions
        first = last = head = mentions.heads[row]
        if mentions.kinds[row] is not Kind.NOUN or not self._is_name_word(head):
            return None
        lowest = max(mentions.begins[row], head - _REACH)
        highest = min(mentions.ends[row], head + _REACH)
        while first > lowest and self._continues(first - 1):
            first -= 1
        while last < highest and self._continues(last + 1):
            last += 1
        last += last < highest and mentions.lower[last + 1].isdecimal()  # "Agent 47"
        if self._is_title(last) and last + 2 <= highest and mentions.lower[last + 1] == "of":
            return Name(None, (mentions.lower[last], mentions.lower[last + 2]))  # "Duke of York"
        first += self._is_imperative(first, last)
        words = [mentions.lower[word] for word in range(first, last + 1)]
        while len(words) > 1 and words[0] in mentions.usage.endearments:
            del words[0]
        if len(words) == 1 and words[0].replace("’", "'") in mentions.usage.honorifics:
            return None
        if (
            mentions.string(last + 1) == "the"
            and mentions.string(last + 2) in mentions.usage.generations
        ):
            words.append(mentions.lower[last + 2])
        return self._parsed(words)

    def of_label(self, label: str) -> Name | None:
        """Corpora run a speaker's names together: "DavidTitley", "#david_titley"."""
        return self._parsed([word.lower() for word in _LABEL_WORD.findall(label)])

    def _parsed(self, words: Sequence[str]) -> Name | None:
        usage = self._mentions.usage
        kept = [word.rstrip(".") for word in words if any(map(str.isalnum, word))]
        kept = [word for word in kept if word not in usage.particles] or kept
        generation = kept.pop() if kept[1:] and kept[-1] in usage.generations else None
        titles = [place for place, word in enumerate(kept[:-1]) if word in self._titles]
        if not titles:
            return Name(None, tuple(kept), generation) if kept else None
        # "Mrs. Colonel Forster" is no colonel.
        title = next((kept[place] for place in titles if self._titles[kept[place]]), None)
        return Name(title or kept[titles[-1]], tuple(kept[titles[-1] + 1 :]), generation)

    def _is_imperative(self, first: int, last: int) -> bool:
        """A tagger takes all of "Contact Dana" for a name."""
        mentions = self._mentions
        opens = not first or mentions.sentences[first - 1] != mentions.sentences[first]
        return opens and last > first and mentions.lower[first] in mentions.usage.imperatives

    def _is_title(self, word: int) -> bool:
        return self._mentions.lower[word].rstrip(".") in self._titles

    def _is_name_word(self, word: int) -> bool:
        mentions = self._mentions
        if not mentions.strings[word][:1].isupper() or mentions.pos[word] in ("PRON", "DET", "ADP"):
            return False
        capitals = self._capitals[string := mentions.lower[word]]
        familiar = string in mentions.usage.formal_names and mentions.pos[word] == "N"
        return mentions.types[word] == "proper" or capitals + familiar > 0

    def _continues(self, word: int) -> bool:
        mentions, string = self._mentions, self._mentions.lower[word]
        if self._is_name_word(word) or (self._is_title(word) and mentions.strings[word].istitle()):
            return True
        joins = string in _JOINERS or string in mentions.usage.particles
        following = word + 1 < len(mentions.strings) and self._is_name_word(word + 1)
        return joins and following and word > 0 and mentions.strings[word - 1][:1].isupper()
