"""Write the text with each anaphor replaced by its entity's representative mention."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TextIO

from sucre.corpus.document import NO_ROW, Document
from sucre.formats.multiword import multiword_tokens
from sucre.formats.round_trip import ReportLoss
from sucre.formats.rows import word_flags
from sucre.formats.text.representatives import Phrase, Phrases

_PRONOUN_TYPES = ("personal", "possessive", "demonstrative")
_DEFINITE_TYPES = ("definite", "demonstrative", "possessive")
_KEPT_ROLES = ("apposition", "predicate", "vocative")
_DEEPEST_NESTING = 3


class AlignedText(NamedTuple):
    """A text and each word's character offsets.

    An empty node has length 0, and so have the words of a contraction such as French "du".
    """

    text: str
    begins: list[int]
    ends: list[int]


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


def write_resolved(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    gap = ""
    for document in documents:
        text = resolved_text(document)
        out.write(gap + text)
        gap = "\n\n" if text.endswith("\n") else "\n\n\n"


def resolved_text(document: Document) -> str:
    """Outside the replacements, a document that came from running text keeps every character."""
    aligned = _aligned(document)
    edits = _Rewriter(document, aligned).edits() if len(document.markables) else ()
    return _edited(aligned.text, 0, len(aligned.text), edits)


def _edited(text: str, start: int, stop: int, edits: Iterable[Edit]) -> str:
    """`text[start:stop]` after the edits, which come sorted. One inside another is skipped."""
    pieces = []
    for edit in edits:
        if edit.start >= start:
            pieces += [text[start : edit.start], edit.text]
            start = edit.stop
    return "".join([*pieces, text[start:stop]])


def _aligned(document: Document) -> AlignedText:
    words = document.words
    if "begin_char" in words and document.features.get("text") is not None:
        offsets = (words[name].astype(int).tolist() for name in ("begin_char", "end_char"))
        return AlignedText(document.features["text"], *offsets)
    empty, spaces = word_flags(document, "empty", False), word_flags(document, "space_after", True)
    forms = ["" if no else string for string, no in zip(words["string"], empty, strict=True)]
    gaps = [" " if space else "" for space in spaces & ~empty]
    for first, last, form, _ in multiword_tokens(words):
        gaps[first:last] = [""] * (last - first)
        if "".join(forms[first : last + 1]) != form:
            forms[first : last + 1] = [""] * (last - first + 1)
            gaps[last] = form + gaps[last]
    paragraphs = document.sentences["paragraph"].tolist()
    for row, stop in enumerate(document.sentence_bounds()[1:].tolist()):
        ends_paragraph = len(set(paragraphs[row : row + 2])) > 1
        gaps[stop - 1] = gaps[stop - 1].rstrip() + "\n" * (1 + ends_paragraph)
    begins, ends, position = [], [], 0
    for form, gap in zip(forms, gaps, strict=True):
        begins.append(position)
        ends.append(position + len(form))
        position += len(form) + len(gap)
    return AlignedText("".join(map(str.__add__, forms, gaps)), begins, ends)


@cache
def _rules(language: str | None) -> dict[str, Any]:
    text = files("sucre.formats").joinpath("data/resolved.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text).get(re.split("[-_]", (language or "").lower())[0], {}))


def _allows(rule: dict[str, Any], test: str, value: str | None) -> bool:
    """Whether a rule of resolved.toml lists this value for a condition, or lacks the condition."""
    return test not in rule or value in rule[test].split()


class _Rewriter:
    """Finds the anaphors to replace, and the text for each."""

    def __init__(self, document: Document, aligned: AlignedText) -> None:
        self._words, self._aligned = document.words, aligned
        self._rules = _rules(document.features.get("language"))
        self._phrases = phrases = Phrases(document, self._listed("possessive_markers"))
        self._roles = document.markables["syntactic_role"]
        self._number, self._person = document.words["number"], document.words["person"]
        self._tags, self._names = document.words["xpos"], document.words["ner"]
        self._apostrophe = "’" if aligned.text.count("’") > aligned.text.count("'") else "'"
        relations = zip(phrases.governors, phrases.relations, strict=True)
        self._has_apposition = {word for word, relation in relations if relation == "appos"}

        self._anaphors: list[tuple[int, Phrase]] = []
        for chain in document.chains():
            if len(chain) > 1 and (chosen := phrases.representative(chain)):
                heads = {phrases.whole(row).head for row in chain}
                rows = (row for row in chain if self._is_replaceable(row, chosen, heads))
                self._anaphors += [(row, chosen) for row in rows]
        self._anaphors.sort()
        self._pronouns = {
            phrases.whole(row).head: (row, chosen)
            for row, chosen in self._anaphors
            if phrases.pos[phrases.whole(row).head] == "PRON"
        }

    def edits(self) -> Iterator[Edit]:
        return filter(None, (self._edit(row, chosen) for row, chosen in self._anaphors))

    def _listed(self, name: str) -> list[str]:
        return str(self._rules.get(name, "")).split()

    def _is_replaceable(self, markable: int, chosen: Phrase, chain_heads: set[int]) -> bool:
        phrases = self._phrases
        begin, end, head = phrases.whole(markable)
        overlaps = begin <= chosen.end and chosen.begin <= end
        if head == NO_ROW or overlaps:
            return False
        if self._roles[markable] in _KEPT_ROLES and phrases.types[head] != "possessive":
            return False
        governor = phrases.governors[head]
        names_it = governor in chain_heads and phrases.types[governor] == "proper"  # "He is John."
        if names_it or head in self._has_apposition or phrases.relations[head] == "expl":
            return False
        if phrases.pos[head] == "PRON":
            third_person = self._person[head] not in (1, 2)
            plain = begin == end and phrases.types[head] in _PRONOUN_TYPES
            return plain and third_person and self._verb_agrees(markable, head, chosen)
        # A definite description is replaced only by a name, and only if it has no clause to lose.
        core = phrases.core(markable)
        return (
            core is not None
            and core.end + phrases.is_possessive_marker(end) == end
            and (phrases.types[head], phrases.types[chosen.head]) == ("common", "proper")
            and phrases.types[begin] in _DEFINITE_TYPES
            and begin > chosen.end
        )

    def _verb_agrees(self, markable: int, head: int, chosen: Phrase) -> bool:
        """In "the team said they are", the verb would not fit "the team"."""
        coordinated = "conj" in self._phrases.relations[chosen.head + 1 : chosen.end + 1]
        clash = (self._number[head], self._number[chosen.head]) == ("plural", "singular")
        return self._roles[markable] != "subject" or coordinated or not clash

    def _edit(self, markable: int, chosen: Phrase, around: tuple[Phrase, ...] = ()) -> Edit | None:
        """The edit that replaces an anaphor, or None if it must stay.

        For a pronoun inside another replacement, `around` has the phrases that enclose it.
        """
        phrases, (text, begins, ends) = self._phrases, self._aligned
        begin, end, head = phrases.whole(markable)
        start, stop = begins[begin], ends[end]
        new = chosen not in around and self._phrase_text(chosen, around)
        if start == stop or not new or text[start - 1 : start].isalnum():
            return None
        if phrases.types[head] == "possessive" or phrases.is_possessive_marker(end):
            if (ending := self._possessive_ending(chosen)) is None:
                return None
            new += ending
        elif begins[end + 1 : end + 2] == [stop] and (clitic := self._clitic(end + 1)):
            if "full" in clitic:
                new, stop = f"{new} {clitic['full']}", ends[end + 1]
        elif text[stop : stop + 1].isalnum():
            return None
        if new.endswith(".") and text[stop : stop + 1] == "." != text[stop + 1 : stop + 2]:
            new = new[:-1]  # "Acme Inc." at the end of a sentence
        inner_letters = new.partition(" ")[0][1:]  # "iPhone" keeps its spelling
        if not around and text[start].isupper() and inner_letters == inner_letters.lower():
            new = new[0].upper() + new[1:]
        return Edit(start, stop, new)

    def _phrase_text(self, phrase: Phrase, around: tuple[Phrase, ...]) -> str:
        """The phrase's text for use in mid-sentence, with "His dog" resolved to "John's dog"."""
        text, begins, ends = self._aligned
        words = range(phrase.begin, phrase.end + 1) if len(around) < _DEEPEST_NESTING else ()
        pronouns = (self._pronouns[word] for word in words if word in self._pronouns)
        edits = list(filter(None, (self._edit(*each, (*around, phrase)) for each in pronouns)))
        start = begins[phrase.begin]
        wording = " ".join(_edited(text, start, ends[phrase.end], edits).split())
        keeps = (edits and edits[0].start == start) or self._keeps_capital(phrase.begin)
        return wording if keeps else wording[:1].lower() + wording[1:]

    def _keeps_capital(self, word: int) -> bool:
        phrases, sentences = self._phrases, self._words["sentence"]
        string, pos = phrases.strings[word], phrases.pos[word]
        if string in self._listed("always_capital") or string[1:] != string[1:].lower():
            return True
        if pos in ("DET", "PRON", "NUM"):
            return False
        opens = not word or sentences[word - 1] != sentences[word]
        opens = opens or phrases.pos[word - 1] == "PUNCT"
        lemma = self._words["lemma"][word] or ""
        named = phrases.types[word] == "proper" or bool(self._names[word])
        return not opens or named or lemma[:1].isupper()

    def _possessive_ending(self, phrase: Phrase) -> str | None:
        last_letter = self._phrases.strings[phrase.end][-1:].lower()
        for rule in self._rules.get("possessives", ()):
            if (
                _allows(rule, "endings", last_letter)
                and _allows(rule, "number", self._number[phrase.end])
                and (not rule.get("name") or self._phrases.is_bare_name(phrase))
            ):
                return str(rule["add"]).replace("'", self._apostrophe)
        return None

    def _clitic(self, word: int) -> dict[str, str] | None:
        """The rule for a word such as "'ll" that is attached to the replaced pronoun."""
        strings, pos = self._phrases.strings, self._phrases.pos
        later = range(word + 1, min(word + 5, len(strings)))
        following = next((each for each in later if pos[each] not in ("ADV", "PART")), word)
        near = " ".join(strings[word + 1 : following + 1]).lower().split()
        for rule in self._rules.get("clitics", ()):
            if (
                _allows(rule, "form", strings[word].replace("’", "'").lower())
                and any(_allows(rule, "next", each) for each in near or [""])
                and _allows(rule, "next_tag", self._tags[following])
            ):
                return dict(rule)
        return None
