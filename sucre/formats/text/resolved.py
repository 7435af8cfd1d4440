"""Write the text with each anaphor that is beyond doubt replaced by its representative."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

from sucre.corpus.document import Document
from sucre.formats.round_trip import ReportLoss
from sucre.formats.text.doubt import confidences, least_confidence
from sucre.formats.text.phrases import Phrase, Phrases
from sucre.formats.text.replaceable import Replaceable
from sucre.formats.text.representatives import choose_representative

_DEEPEST_NESTING = 3


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` up to `stop`."""

    start: int
    stop: int
    text: str
    markable: int
    confidence: float


class _Anaphor(NamedTuple):
    markable: int
    representative: Phrase
    confidence: float


def write_resolved(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    gap = ""
    for document in documents:
        text = resolved_text(document)
        out.write(gap + text)
        gap = "\n\n" if text.endswith("\n") else "\n\n\n"


def resolved_text(document: Document) -> str:
    """Outside the replacements, a document that came from running text keeps every character."""
    phrases = Phrases(document)
    return with_replacements(phrases.aligned.text, find_replacements(phrases))


def find_replacements(phrases: Phrases) -> list[Edit]:
    """In text order. An anaphor inside one that is replaced is passed over."""
    found: list[Edit] = []
    for edit in _Rewriter(phrases).edits():
        if not found or edit.start >= found[-1].stop:
            found.append(edit)
    return found


def with_replacements(text: str, edits: Iterable[Edit]) -> str:
    pieces, start = [], 0
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.stop
    return "".join([*pieces, text[start:]])


def _allows(rule: dict[str, Any], test: str, value: str | None) -> bool:
    """Whether a rule of resolved.toml lists this value for a condition, or lacks the condition."""
    return test not in rule or value in rule[test].split()


def _sure_anaphors(phrases: Phrases) -> Iterator[_Anaphor]:
    replaceable, least = Replaceable(phrases), least_confidence(phrases.document)
    for chain in phrases.document.chains():
        if len(chain) > 1 and (chosen := choose_representative(phrases, chain)):
            confidence = confidences(phrases, chain, chosen)
            for row in replaceable.among(chain, chosen.phrase):
                if confidence[row] >= least:
                    yield _Anaphor(row, chosen.phrase, confidence[row])


class _Rewriter:
    """Words each replacement so that it fits its place."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases, self._words = phrases, phrases.document.words
        self._number, self._lemmas = self._words["number"], self._words["lemma"]
        self._tags, self._names = self._words["xpos"], self._words["ner"]
        text = phrases.aligned.text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"
        self._anaphors = sorted(_sure_anaphors(phrases))
        heads = ((phrases.whole(each.markable).head, each) for each in self._anaphors)
        self._pronouns = {head: each for head, each in heads if phrases.pos[head] == "PRON"}

    def edits(self) -> Iterator[Edit]:
        return filter(None, map(self._edit, self._anaphors))

    def _edit(self, anaphor: _Anaphor, around: tuple[Phrase, ...] = ()) -> Edit | None:
        """The edit that replaces an anaphor, or None if it must stay.

        For a pronoun inside another replacement, `around` has the phrases that enclose it.
        """
        phrases, chosen = self._phrases, anaphor.representative
        text, begins, ends = phrases.aligned[:3]
        begin, end, head = phrases.whole(anaphor.markable)
        start, stop = begins[begin], ends[end]
        new = chosen not in around and self._phrase_text(chosen, around)
        if start == stop or not new or text[start - 1 : start].isalnum():
            return None
        leans = end + 1 < len(begins) and not phrases.aligned.gaps[end]
        if phrases.types[head] == "possessive" or phrases.is_possessive_marker(end):
            if (ending := self._possessive_ending(chosen, head)) is None:
                return None
            new += ending
        elif leans and (clitic := self._clitic(end + 1)):
            if "full" in clitic and begins[end + 1] == stop:
                new, stop = f"{new} {clitic['full']}", ends[end + 1]
        elif text[stop : stop + 1].isalnum():
            return None
        if phrases.aligned.verbatim_in(start, stop):
            return None
        if new.endswith(".") and text[stop : stop + 1] == "." != text[stop + 1 : stop + 2]:
            new = new[:-1]  # "Acme Inc." at the end of a sentence
        inner_letters = new.partition(" ")[0][1:]  # "iPhone" keeps its spelling
        if not around and text[start].isupper() and inner_letters == inner_letters.lower():
            new = new[0].upper() + new[1:]
        return Edit(start, stop, new, anaphor.markable, anaphor.confidence)

    def _phrase_text(self, phrase: Phrase, around: tuple[Phrase, ...]) -> str:
        """The phrase's text for use in mid-sentence, with "His dog" resolved to "John's dog"."""
        phrases, nests = self._phrases, len(around) < _DEEPEST_NESTING
        pieces, done = [], 0
        for word in phrases.shown_words(phrase):
            pronoun = self._pronouns.get(word) if nests else None
            if edit := pronoun and self._edit(pronoun, (*around, phrase)):
                pieces.append((word, edit.text))
                done = edit.stop
            elif phrases.aligned.begins[word] >= done:
                spelling = phrases.aligned.spelling(word)
                if not pieces and not self._keeps_capital(word):
                    spelling = spelling[:1].lower() + spelling[1:]
                pieces.append((word, spelling))
        return phrases.joined(pieces)

    def _keeps_capital(self, word: int) -> bool:
        phrases, sentences = self._phrases, self._phrases.sentences
        string, pos = phrases.strings[word], phrases.pos[word]
        if string in phrases.listed("always_capital") or string[1:] != string[1:].lower():
            return True
        if pos in ("DET", "PRON", "NUM"):
            return False
        if phrases.is_in_label(word):
            return True
        opens = not word or sentences[word - 1] != sentences[word]
        opens = opens or phrases.pos[word - 1] == "PUNCT"
        lemma = self._lemmas[word] or ""
        named = phrases.types[word] == "proper" or bool(self._names[word])
        return not opens or named or lemma[:1].isupper()

    def _possessive_ending(self, phrase: Phrase, anaphor: int) -> str | None:
        last_letter = self._phrases.strings[phrase.end][-1:].lower()
        number = self._number[phrase.end]
        if phrase.end == phrase.head and self._number[anaphor] == "plural":
            number = "plural"  # a tagger often misses it in a name: "the Hobbses"
        for rule in self._phrases.rules.get("possessives", ()):
            if (
                _allows(rule, "endings", last_letter)
                and _allows(rule, "number", number)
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
        for rule in self._phrases.rules.get("clitics", ()):
            if (
                _allows(rule, "form", strings[word].replace("’", "'").lower())
                and any(_allows(rule, "next", each) for each in near or [""])
                and _allows(rule, "next_tag", self._tags[following])
            ):
                return dict(rule)
        return None
