"""What the rules of layout know of a language's words: a file of data/layout, and its lexicon."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sucre.preprocess import resources
from sucre.preprocess.words.lexicon import Lexicon, language_code, lexicon_for
from sucre.preprocess.words.name_lists import name_lists

WORD = re.compile(r"[^\W\d_]+")
_FULL_STOP = re.compile(r"[.!?…][\"'”’»)\]*_]{0,4}$")
_LISTS = ("divisions", "greetings", "addressed", "sign_offs", "roles", "not_speakers", "replies")
_ANY_PLACEHOLDER = "X"
_JOINING = ("ADP", "DET", "CCONJ", "SCONJ")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """data/layout/en.toml describes the lists. Their words are lower-cased."""

    lexicon: Lexicon
    placeholder: str
    divisions: frozenset[str]
    greetings: frozenset[str]
    addressed: frozenset[str]
    sign_offs: frozenset[str]
    roles: frozenset[str]
    not_speakers: frozenset[str]
    replies: frozenset[str]

    def feature(self, word: str, name: str) -> object:
        """A feature of the word's default reading in the lexicon."""
        return self.lexicon.words.get(word.lower(), [{}])[0].get(name)

    def is_given_name(self, word: str) -> bool:
        return word.lower() in name_lists(self.lexicon.name_locales).given

    def is_title(self, word: str) -> bool:
        return word.lower().rstrip(".") in self.lexicon.titles

    def is_function_word(self, word: str) -> bool:
        return self.feature(word, "pos") in (*_JOINING, "PRON", "AUX", "ADV")

    def is_unfinished(self, line: str) -> bool:
        """Whether the sentence must go on: the line ends in a comma, "of", "my" or "Mr."."""
        last = line.rsplit(None, 1)[-1] if line.strip() else ""
        return (
            last.endswith((",", ";", "-", "—", "–", "("))
            or (last[:1].isupper() and last[-1] == "." and len(last) < 6 and self.is_title(last))
            or (last.islower() and self.feature(last, "pos") in _JOINING)
        )

    def is_finished(self, line: str) -> bool:
        return bool(_FULL_STOP.search(line[-5:])) and not self.is_unfinished(line)


def vocabulary_for(language: str | None) -> Vocabulary:
    """A language without a file gets the English lists, as mail and chat programs use English."""
    code, lexicon = language_code(language), lexicon_for(language)
    if code in resources.names("layout"):
        return _read(resources.path("layout", code), lexicon)
    return replace(_read(resources.path("layout", "en"), lexicon), placeholder=_ANY_PLACEHOLDER)


@cache
def _read(file: Path, lexicon: Lexicon) -> Vocabulary:
    source = resources.read(file)
    resources.check_keys(file, source, dict.fromkeys(("placeholder", *_LISTS), str))
    lists = {
        name: frozenset(word.replace("_", " ") for word in source.get(name, "").lower().split())
        for name in _LISTS
    }
    return Vocabulary(lexicon, source.get("placeholder") or _ANY_PLACEHOLDER, **lists)
