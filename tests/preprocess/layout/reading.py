"""A text's layout in a form that is short to write down."""

import re

import numpy as np

from sucre.preprocess.layout.prose import OBJECT, SENTENCE_BREAK
from sucre.preprocess.layout.reader import read_layout


def read(text, markup=None):
    """The prose, with ¶ between paragraphs, ‖ at other breaks, and □ for code or an address."""
    paragraphs = re.split(r"\n\s*\n", read_layout(text, "en", markup).prose.string)
    parts = ([" ".join(part.split()) for part in each.split(SENTENCE_BREAK)] for each in paragraphs)
    joined = (" ‖ ".join(filter(None, each)) for each in parts)
    return " ¶ ".join(filter(None, joined)).replace(OBJECT, "□")


def voices(text, *phrases):
    """The speaker and addressee where each phrase starts."""
    offsets = np.array([text.index(phrase) for phrase in phrases])
    columns = read_layout(text, "en").speaker_columns(offsets)
    return list(zip(*columns.values(), strict=True))
