"""Texts as numbers. Statistics are kept by these keys, so a model holds no text of its corpus."""

import numpy as np

from sucre.corpus.table import Array
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Frame

NO_KEY = 0

_MIX = np.uint64(0x9E3779B97F4A7C15)


def text_keys(frame: Frame, text: Node) -> Array:
    """A joined text gets its key from those of its parts, so it is never spelled out."""
    if text.op == "concatenate":
        left, right = (text_keys(frame, part) for part in text.args)
        joined = ((left ^ (left >> np.uint64(29))) * _MIX + right) | np.uint64(1)
        return np.asarray(joined * ((left != NO_KEY) & (right != NO_KEY)))
    if text.op == "if":
        condition, then, *otherwise = text.args
        other = text_keys(frame, otherwise[0]) if otherwise else np.uint64(NO_KEY)
        return np.where(frame.holds(condition), text_keys(frame, then), other)
    return frame.evaluator.strings.checksums(frame[text])
