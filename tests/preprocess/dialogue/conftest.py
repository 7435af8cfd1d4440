import numpy as np
import pytest

from sucre.corpus.table import Table
from sucre.preprocess.prepare import prepare


@pytest.fixture
def turns(read):
    """Each turn's words, speaker and addressee. A line is a sentence; ¶ opens a paragraph."""

    def describe(text, columns="string", language="en"):
        document = read(text.replace("¶", ""), columns, spans=[])
        paragraphs = np.cumsum(["¶" in line for line in text.strip().splitlines()])
        document.sentences["paragraph"], document.paragraphs = paragraphs, Table(paragraphs[-1] + 1)
        words = prepare(document, language).words

        def word(number):
            return None if np.isnan(number) else words["string"][int(number) - 1]

        numbers = words["quotation"]
        return [
            (
                " ".join(words["string"][numbers == number]),
                word(words["speaker_wrdnum"][numbers == number][-1]),
                word(words["addressee_wrdnum"][numbers == number][-1]),
            )
            for number in range(1, int(np.nanmax([0, *numbers])) + 1)
        ]

    return describe
