"""Whom "I" and "you" mean."""

import numpy as np
import pytest

import sucre
from sucre.resolver.characters.speakers.turn_taking import Step, posteriors
from tests.resolver.characters.reading import FILLER, assert_resolved
from tests.spacy_pipeline import needs_spacy

DIALOGUES = {
    "turn-taking after the tags stop": [
        '"[I|c] am tired," said [Clara|c].',
        '"[I|h] am not," said [Hugo|h].',
        '"Then [you|h] can carry [my|c] bag."',
        '"Why should [I|h]? [You|c] packed it."',
    ],
    "a later tag settles earlier turns": [
        "[Clara|c] and Hugo sat down.",
        '"Are [you|h] cold?"',
        '"[I|h] am, a little."',
        '"Take [my|c] coat," said [Clara|c].',
        '"Thank [you|c]," said [Hugo|h].',
    ],
    "no one is named": [
        '"Have [you|2] seen [my|1] keys?"',
        '"[I|2] put them in [your|1] coat."',
        '"[I|1] looked there."',
    ],
    "a narrator is called by name": [
        "[I|s] met [Dora|d] at the station.",
        '"[You|s] look ill, [Simon|s]," [she|d] said.',
        '"[I|s] have not slept," [I|s] answered.',
        '"Nor have [I|d]. Give [me|d] [your|s] bag."',
    ],
    "a tag that ends in I": [
        "[I|n] met [Dora|d].",
        '"[I|n] am lost," said [I|n].',
        '"So am [I|d]," said [Dora|d].',
    ],
    "two speakers in one paragraph": [
        "[Clara|c] met [Peter|h].",
        '"[I|c] am tired," [she|c] said. "[I|h] am not," [he|h] said.',
    ],
    "a speech of two paragraphs": [
        '[Clara|c] said, "[I|c] left at dawn.',
        '"Then [I|c] lost [my|c] way."',
        '"[I|h] know," said [Hugo|h].',
    ],
    "single marks": [
        "[Clara|c] whispered to [Hugo|h] '[I|c] can't find [my|c] ring.'",
        "'[I|h] have it,' said [Hugo|h].",
    ],
    "a quotation inside a quotation": [
        "\"Then [Hugo|h] said, 'I am off,' and [I|c] wept,\" said [Clara|c].",
    ],
    "quoted in turn, but not to each other": [
        'Mayor [Ana Ruiz|a] met Governor [Bill Hart|b]. "[I|a] think [he|b] understands," [Ruiz|a] '
        'said. [Hart|b] disagreed. "[She|a] never listens to [me|b]," [he|b] told reporters.'
    ],
    "labels": [
        "[Ann|a]: [I|a] like tea.\n[Bob|b]: [I|b] like coffee, [Ann|a]. Do [you|a] want [mine|b]?\n"
        "[Cy|c]: [Ann|a] told [me|c] that [she|a] hates it.\n[Ann|a]: [I|a] lost [my|a] cup."
    ],
    "a role gets a name": [
        "[Agent|a]: How can [I|a] help [you|c]?\n[Customer|c]: [I|c] lost [my|c] card.\n"
        "[Agent|a]: [I|a] will send [you|c] a new one, [Mr. Reed|c]."
    ],
    "a labelled speaker quotes someone": [
        '[Ann|a]: [I|a] saw [Tom|t]. "[I|t] quit," said [Tom|t].\n[Bob|b]: [I|b] knew it.'
    ],
}


@needs_spacy
@pytest.mark.parametrize("paragraphs", DIALOGUES.values(), ids=DIALOGUES)
def test_i_is_the_speaker_and_you_the_addressee(paragraphs):
    assert_resolved(*paragraphs)


ASIDES = {
    "no one is addressed": ['"There is no use in talking to [him|p]," said Clara.'],
    "a third person is addressed": ['"Will [you|m] take [him|p] home?" said Clara.'],
    "a third person answers": [
        '"Do [you|m] think that [he|p] is ill?" said Clara.',
        '"[I|m] do," said [Mary|m].',
    ],
}


@needs_spacy
@pytest.mark.parametrize("paragraphs", ASIDES.values(), ids=ASIDES)
def test_in_a_book_the_last_speaker_may_be_spoken_of(paragraphs):
    assert_resolved(
        FILLER,
        "Clara and Mary met Peter in the hall.",
        '"Good morning," said [Mary|m].',
        '"[I|p] am tired," said [Peter|p]. He yawned.',
        *paragraphs,
    )


def step(speaks, continuity=1.0):
    ones, moves = np.ones(3), np.array([0.9, 0.05, 0.05])
    return Step("abc", np.array(speaks, dtype=float), ones, ones / 3, moves, continuity)


def test_two_tags_settle_the_turns_on_both_sides():
    steps = [step([1, 1, 1]), step([1e3, 1, 1]), step([1, 1, 1e3]), step([1, 1, 1])]
    found = [*posteriors(steps)]
    assert [divmod(each.argmax(), 3) for each in found] == [(2, 0), (0, 2), (2, 0), (0, 2)]
    assert np.allclose([each.sum() for each in found], 1)


def test_a_new_scene_forgets_whose_turn_it_was():
    *_, last = posteriors([step([1e3, 1, 1]), step([1, 1e3, 1]), step([1, 1, 1], continuity=0)])
    assert np.allclose(last.sum(1), 1 / 3)


@needs_spacy
def test_the_parties_to_a_turn_cast_no_doubt_on_whom_they_speak_of():
    resolved = sucre.resolve("Ann: Mary called.\nSue: What did she want?").resolved
    assert resolved == "Ann: Mary called.\nSue: What did Mary want?"


@needs_spacy
def test_a_title_in_tex_marks_ends_where_it_closes():
    assert_resolved("[Chris|c] hosted ``The Reel'' in May, and [he|c] thanked [his|c] guests.")
