"""Which names are one character's."""

import pytest

from sucre.preprocess.words.lexicon import lexicon_for
from sucre.resolver.characters.names.matching import NameMatcher
from sucre.resolver.characters.names.reading import Name
from sucre.resolver.characters.usage import usage_for
from tests.resolver.characters.reading import FILLER, assert_resolved
from tests.spacy_pipeline import needs_spacy

MATCHER = NameMatcher(lexicon_for("en"), usage_for("en"))


def name(text):
    title, _, words = text.rpartition(". ")
    words, _, generation = words.partition(", ")
    return Name(title or None, tuple(words.split()), generation or None)


@pytest.mark.parametrize(
    ("short", "full", "shortens"),
    [
        ("lizzy", "elizabeth hale", True),
        ("eliza hale", "elizabeth hale", True),
        ("e hale", "elizabeth hale", True),
        ("mr. hale", "richard john hale", True),
        ("e", "elizabeth hale", False),
        ("ann hale", "elizabeth hale", False),
        ("elizabeth lee", "elizabeth hale", False),
    ],
)
def test_a_name_shortens_one_that_has_its_words(short, full, shortens):
    assert MATCHER.shortens(name(short), name(full)) is shortens


@pytest.mark.parametrize(
    ("one", "other", "contradict"),
    [
        ("mrs. lee", "miss. lee", True),
        ("lady. lee", "miss. maria lee", True),
        ("mrs. lee", "colonel. lee", True),
        ("colonel. lee", "mr. lee darcy", True),
        ("ann lee", "bo lee", True),
        ("al lee", "al lee, jr", True),
        ("lee", "al lee, jr", False),
        ("mr. lee", "colonel. lee", False),
        ("ms. lee", "dr. ann lee", False),
        ("bob lee", "robert lee", False),
    ],
)
def test_names_that_cannot_be_one_persons(one, other, contradict):
    assert MATCHER.contradict(name(one), name(other)) is contradict
    assert MATCHER.contradict(name(other), name(one)) is contradict


@needs_spacy
@pytest.mark.parametrize(
    "marked",
    [
        "[Lady Lucas|1] came late. [Miss Lucas|2] sang. [Maria Lucas|3] sat by [Miss Lucas|2], and "
        "then [Maria|3] went home.",
        '[Margaret Ashby|1] came in.\n\n[Margaret|1] laughed. "Ask [Mrs. Ashby|2]. [She|2] knows."',
        "[Dana Cole|1] keeps the keys. Contact [Dana|1] if you need one.",
        '"Go," said [Guard 1|1]. "No," said [Guard 2|2]. Then [Guard 1|1] left.',
        "[Larson|1] was born in Ohio. [She|1] is the daughter of [John Larson|2].",
        "[Dr. Patel|1] is away, so [Nurse Patel|2] will take the call.",
        "[John Adams|1] was president. His son [John Quincy Adams|2] became a lawyer.",
        '[Rebecca|1] stood at the gate. "Hurry, [Becky|1]!" shouted her mother.',
        "[Mr. Hale|1] rang. [Mrs. Hale|2] was out. Mr. Hale waited for his [wife|2].",
        '[Tom "Red" Miller|1] said [he|1] was tired. [Miller|1] left.',
    ],
)
def test_names_in_a_short_text(marked):
    assert_resolved(marked)


@needs_spacy
def test_names_and_roles_hold_across_a_book():
    assert_resolved(
        "[Elizabeth Hale|1] lived with [Mr. Hale|2] and [Mrs. Hale|3]. [Colonel Brand|4] called.",
        FILLER,
        "[Lizzy|1] woke. [Colonel Brand|4] was at the door. Then [Eliza|1] called her [father|2].",
        "[Mrs. Hale|3] gave tea to the [colonel|4].",
    )


@needs_spacy
def test_no_chain_of_pronouns_joins_two_characters():
    lines = ["[Darcy|1] came in. He sat down. [Bingley|2] stood up. He left."] * 4
    assert_resolved(*lines, "He smiled, and he was happy, for he was [Darcy|1].")
