"""A hidden Markov model of conversation, whose states are pairs of a speaker and an addressee.

Transitions follow turn-taking, so one "said Clara" settles the untagged turns before it as well as
those after it.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sucre.corpus.table import Array

# For a reply, for a speaker who goes on, and for a third party: the probabilities that the turn is
# for the last speaker, for the last addressee, and for someone else.
_AFTER_REPLY, _AFTER_SAME, _AFTER_THIRD = (0.88, 0, 0.12), (0, 0.7, 0.3), (0.55, 0.2, 0.25)
_ANYTHING = 0.001
"""So that no path is impossible."""


class Step(NamedTuple):
    """One turn. Each array has a value for each of the `people`."""

    people: Sequence[Hashable]
    speaks: Array
    """How much the cues multiply the odds that they speak."""
    hears: Array
    presence: Array
    """The probability that they would be the one to begin a conversation."""
    moves: Array
    """The probabilities of a reply, of the same speaker going on, and of a third party."""
    continuity: float
    """The probability that the conversation is still the same."""


def posteriors(steps: Sequence[Step]) -> Iterator[Array]:
    """For each turn, the probability of each speaker and addressee, by forward-backward."""
    backward = [np.ones((len(steps[-1].people),) * 2)]
    for step, before in pairwise(reversed(steps)):
        belief = np.tensordot(_transitions(before, step), backward[-1] * _emissions(step))
        backward.append(belief / belief.sum())
    forward = _opening(steps[0])
    for number, step in enumerate(steps):
        if number:
            forward = np.tensordot(forward, _transitions(steps[number - 1], step))
        forward = forward * _emissions(step)
        forward /= forward.sum()
        joint = forward * backward.pop()
        yield joint / joint.sum()


def _opening(step: Step) -> Array:
    return np.asarray(np.outer(step.presence / (1 - step.presence), step.presence))


def _emissions(step: Step) -> Array:
    return np.asarray(np.outer(step.speaks, step.hears) * (1 - np.eye(len(step.people))))


def _transitions(before: Step, step: Step) -> Array:
    """Its four axes are the earlier speaker and addressee, and then the later ones."""
    same = np.array([[a == b for b in step.people] for a in before.people], dtype=float)
    spoke, heard = np.broadcast_arrays(same[:, None, :], same[None, :, :])
    third = step.presence * (1 - spoke) * (1 - heard)
    third /= np.maximum(third.sum(-1, keepdims=True), 1e-12)  # there may be no third party
    speakers = np.stack([heard, spoke, third], -1) * step.moves
    addressees = np.array([_AFTER_REPLY, _AFTER_SAME, _AFTER_THIRD]) @ np.stack(
        [spoke, heard, third], -2
    )
    restart = 1 + _ANYTHING - step.continuity
    return np.asarray(step.continuity * (speakers @ addressees) + restart * _opening(step))
