"""A warning for text that is plainly not in a model's language, by its script and stop words."""

import re
import runpy
import unicodedata
from collections import Counter
from collections.abc import Collection, Set
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from sucre.preprocess import resources
from sucre.preprocess.words.lexicon import language_code, lexicon_for
from sucre.preprocess.words.name_lists import name_lists

_SLICES, _SLICE_CHARACTERS = 6, 500
"""A long text is judged by slices from all over it, since a book's front matter may be English."""
_LEAST_LETTERS = 6
_LEAST_SHARE = 0.2
"""Of a text's words, at least this share must speak for the other language."""

_NOT_PROSE = re.compile(r"```(?s:.*?)```|`[^`\n]*`|<[^<>\n]*>")
_CODE_LINE = re.compile(r".{0,100}?(?:[={}]|[a-z]\((?!e?s?\))).{0,100}")
# As in "Rio de la Plata".
_NAME_PARTICLES = re.compile(
    r"(\b[A-Z]\w*+)(?: (?:d[aeiou]s?|del|de[nr]|v[ao]n|l[aeo]s?|y)){1,2}(?= [A-Z])"
)
_EDGES = "\"'“”‘’„«»()[]*_.,;:!?¿¡…-–—"
_ELISION = re.compile(r"(?<=^[cdjlmnst]')|(?<=^qu')")
_SCRIPT_NAMES = {"CJK": "Chinese or Japanese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese"}


def language_warning(text: str, language: str) -> str | None:
    """What to tell the user if the text is plainly not in this language; None if it may be."""
    code = language_code(language)
    if not _stop_words(code):
        return None
    sample = _prose(text)
    if found := _other_script(sample, code):
        advice = "Give its code with --language"
    elif other := _other_language(sample, code):
        found, advice = _names()[other], f"Give --language {other}"
    else:
        return None
    return (
        f"The text seems to be in {found}, not {_names().get(code, code)}, so little in it will be "
        f"resolved. {advice}, or a model and a spaCy pipeline of its language "
        "(--model, --pipeline)."
    )


def sure_language(text: str, among: Collection[str]) -> str | None:
    """The one of these codes that the text is plainly in, held against each of the others."""
    sample = _prose(text)
    found = {code: _other_language(sample, code) for code in among if _stop_words(code)}
    fitting = [code for code, other in found.items() if other is None]
    return fitting[0] if len(fitting) == 1 and set(found.values()) == {None, *fitting} else None


def _prose(text: str) -> str:
    lines = _NAME_PARTICLES.sub(r"\1", _NOT_PROSE.sub(" ", _sample(text))).splitlines()
    return " ".join(line for line in lines if not _CODE_LINE.fullmatch(line))


def _names() -> dict[str, str]:
    return dict(resources.load("identification", "languages")["names"])


def _sample(text: str) -> str:
    if len(text) <= _SLICES * _SLICE_CHARACTERS:
        return text
    step = len(text) // _SLICES
    starts = range((step - _SLICE_CHARACTERS) // 2, step * _SLICES, step)
    return "\n".join(text[start : start + _SLICE_CHARACTERS] for start in starts)


@cache
def _stop_words(code: str) -> frozenset[str]:
    """spaCy's list, read from its file: importing a language's package can take a second."""
    spacy = find_spec("spacy")
    if not (spacy and spacy.origin and code.isalpha()):
        return frozenset()
    file = Path(spacy.origin).parent / "lang" / code / "stop_words.py"
    return frozenset(runpy.run_path(str(file))["STOP_WORDS"] if file.is_file() else ())


def _scripts(text: str) -> Counter[str]:
    """The letters of each script. A wide one is a syllable or a word, and counts as three."""
    scripts = Counter[str]()
    for letter, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if letter.isalpha():
            wide = unicodedata.east_asian_width(letter) == "W"
            scripts[unicodedata.name(letter, "CJK").split()[0]] += count * (3 if wide else 1)
    return scripts


@cache
def _own_scripts(code: str) -> frozenset[str]:
    scripts = _scripts("".join(_stop_words(code)))
    return frozenset(name for name, count in scripts.items() if count > scripts.total() / 20)


def _other_script(sample: str, code: str) -> str | None:
    scripts, own = _scripts(sample), _own_scripts(code)
    others = Counter({name: count for name, count in scripts.items() if name not in own})
    if others.total() < max(_LEAST_LETTERS, 0.6 * scripts.total()):
        return None
    words = _common_words(sample)
    if sum(len(word) > 1 and word in _stop_words(code) for word in words) > len(words) / 5:
        return None  # such as: What is "достопримечательность"?
    script = "HIRAGANA" if "HIRAGANA" in others else others.most_common(1)[0][0]
    return _SCRIPT_NAMES.get(script, f"{script.title()} script")


def _common_words(sample: str) -> list[str]:
    """The words, lower-cased, but for those that a capital inside a sentence shows to be names."""
    words, opens_sentence = [], True
    for run in sample.replace("’", "'").split():
        word = run.strip(_EDGES)
        if word.islower() or word == "I" or (opens_sentence and word.istitle()):
            parts = _ELISION.split(word.lower())
            words += [part for part in parts if part.replace("'", "").isalpha()]
        opens_sentence = run.rstrip("\"'”»)").endswith((".", "!", "?", ":"))
    return words


def _other_language(sample: str, code: str) -> str | None:
    """The code of the language whose stop words are far commoner in the sample than this one's."""
    words, own = _common_words(sample), _stop_words(code)
    known, ambiguous = lexicon_for(code).words, _ambiguous_words(code)
    names = name_lists(lexicon_for(code).name_locales).given
    others = {word for word in words if word not in own and len(word) > 1}
    unknown = {word for word in others if word not in known and word not in ambiguous}
    unknown -= {word for word in unknown if word in names}  # "Dan met Ben" is not Dutch
    accented = {word for word in unknown if not _alphabet(code).issuperset(word)}
    fits = Counter[str]()
    for other in _names():
        theirs = _stop_words(other)
        if other == code or unknown.isdisjoint(theirs):
            continue
        ours = sum(word not in theirs and word.partition("'")[0] in own for word in words)
        # "hat" is a sign of German only where nothing is a sign of English.
        signs = ((unknown if ours else others) & theirs) | accented
        against = _count(words, signs)
        if len(signs) >= 2 and against > 3 * ours and against >= _LEAST_SHARE * len(words):
            spelled = {word for word in accented if _alphabet(other).issuperset(word)}
            fits[other] = _count(words, theirs) + _count(words, spelled)
    return fits.most_common(1)[0][0] if fits else None


def _count(words: list[str], among: Set[str]) -> int:
    return sum(word in among for word in words)


@cache
def _ambiguous_words(code: str) -> frozenset[str]:
    words = resources.load("identification", "languages")["also_words_of"].get(code, "")
    return frozenset(words.split())


@cache
def _alphabet(code: str) -> frozenset[str]:
    return frozenset("'abcdefghijklmnopqrstuvwxyz" + "".join(_stop_words(code)))
