"""How a language names and addresses people: the words of data/speech, and its nicknames."""

from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

from sucre.preprocess import resources
from sucre.preprocess.words.lexicon import language_code
from sucre.resources import FEATURES_FOLDER

_NICKNAME_TABLES = {"en": FEATURES_FOLDER / "english" / "nicknames.tsv"}


@dataclass(frozen=True)
class Usage:
    """Sets of lower-cased words. data/speech/en.toml explains each."""

    verbs: frozenset[str] = frozenset()
    replying: frozenset[str] = frozenset()
    continuing: frozenset[str] = frozenset()
    addressing: frozenset[str] = frozenset()
    endearments: frozenset[str] = frozenset()
    honorifics: frozenset[str] = frozenset()
    exclamations: frozenset[str] = frozenset()
    imperatives: frozenset[str] = frozenset()
    locatives: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    particles: frozenset[str] = frozenset()
    generations: frozenset[str] = frozenset()
    married_titles: frozenset[str] = frozenset()
    unmarried_titles: frozenset[str] = frozenset()
    spouses: frozenset[str] = frozenset()
    parents: frozenset[str] = frozenset()
    siblings: frozenset[str] = frozenset()
    formal_names: dict[str, frozenset[str]] = field(default_factory=dict)
    """The given names that each nickname may stand for."""


def usage_for(language: str | None) -> Usage:
    code = language_code(language)
    return _read(resources.path("speech", code)) if code in resources.names("speech") else Usage()


@cache
def _read(file: Path) -> Usage:
    source = resources.read(file)
    lists = {each.name: str for each in fields(Usage)[:-1]}
    resources.check_keys(file, source, lists | dict.fromkeys(("dashes", "verb_first_tags"), bool))
    table = _NICKNAME_TABLES.get(file.stem)
    rows = (line.split("\t") for line in table.read_text("utf-8").splitlines()) if table else ()
    return Usage(
        **{key: frozenset(words.lower().split()) for key, words in source.items() if key in lists},
        formal_names={nickname: frozenset(names.split()) for nickname, names in rows},
    )
