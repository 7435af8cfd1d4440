import numpy as np
import pytest

from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.annotators.spacy.pruning import without_words


def pruned(sentence):
    """Each word is string/governor/label, and X is unwanted."""
    strings, governors, labels = zip(*(word.split("/") for word in sentence.split()), strict=True)
    words = Table(len(strings), {"string": objects(strings), "deprel": objects(labels)})
    words["governor"] = integers(map(int, governors))
    words["begins_sentence"] = np.arange(len(words)) == 0
    words["ner"] = objects(["B-ORG", *["I-ORG"] * (len(words) - 1)])
    kept = without_words(words, words["string"] == "X")
    assert kept["begins_sentence"][0] and kept["ner"][0] == "B-ORG"
    rows = zip(kept["string"], kept["governor"], kept["deprel"], strict=True)
    return " ".join("/".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("X/2/nsubj Ann/0/flat left/-1/root", "Ann/1/nsubj left/-1/root"),
        ("see/-1/root one/0/obj of/3/case X/1/nmod", "see/-1/root one/0/obj of/0/dep"),
        ("it/2/nsubj is/2/cop X/-1/root", "it/1/nsubj is/-1/root"),
        ("X/-1/root of/2/case X/0/nmod", "of/-1/root"),
    ],
)
def test_the_rest_of_the_sentence_keeps_one_tree(sentence, expected):
    assert pruned(sentence) == expected
