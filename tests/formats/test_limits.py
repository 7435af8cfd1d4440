"""Input at a stated limit is read, and input past it is refused before it is all in memory."""

import json
import tracemalloc

import pytest

from sucre.corpus.errors import SucreError
from sucre.formats import source
from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.prepare import prepare


def conllu(misc):
    """One sentence, each word governed by the one before it."""
    return "".join(f"{n + 1}\ta\t_\tX\t_\t_\t{n}\tdep\t_\t{cell}\n" for n, cell in enumerate(misc))


def sentence(format, words):
    if format == "jsonlines":
        return json.dumps({"sentences": [["a"] * words]})
    if format == "ptb":
        return "(S " + "(NN a)\n" * words + ")"
    return conllu("_" * words) if format == "conllu" else "a -\n" * words


def markable(format, words):
    if format == "jsonlines":
        return json.dumps({"sentences": [["a"] * words], "clusters": [[[0, words - 1]]]})
    if format == "conllu":
        return conllu(["Entity=(e1", *"_" * (words - 2), "Entity=e1)"])
    return "a (1\n" + "a -\n" * (words - 2) + "a 1)"


def tree(format, depth):
    if format == "ptb":
        return "(NP " * (depth - 1) + "(NN a)" + ")" * (depth - 1)
    return f"d 0 0 a NN {'(NP' * depth}*{')' * depth} - - - - * -\n"


def line(format, characters):
    return "a" * (characters - 2) + " -\n"


@pytest.mark.parametrize(
    ("text", "limit", "format"),
    [
        *(
            (sentence, source.SENTENCE_WORDS, f)
            for f in ("conllu", "conll2012", "jsonlines", "ptb")
        ),
        *((markable, source.MARKABLE_WORDS, f) for f in ("conllu", "conll2012", "jsonlines")),
        *((tree, source.TREE_DEPTH, f) for f in ("ptb", "conll2012")),
        (line, source.LINE_CHARACTERS, "conll2012"),
    ],
)
def test_the_limit_is_the_last_size_that_is_read(read, text, limit, format):
    (document,) = read(text(format, limit), format=format)
    assert prepare(document, "en").features["sentence_count"] == 1
    with pytest.raises(SucreError, match=f"limit.* {limit:,}"):
        read(text(format, limit + 1), format=format)


@pytest.mark.parametrize(
    ("format", "piece"),
    [
        ("conllu", "x"),
        ("conllu", conllu("_")),
        ("conll2012", "a -\n"),
        ("semeval", "a -\n"),
        ("ptb", "(S\n"),
    ],
)
def test_endless_input_is_refused_early(tmp_path, format, piece):
    path, size = tmp_path / "endless", 12_000_000
    path.write_text(piece * (size // len(piece)))
    tracemalloc.start()
    try:
        with pytest.raises(SucreError, match=r"endless:1: .*limit"):
            list(read_documents([path], ReadOptions(format), pytest.fail))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 2


def test_hundreds_of_nested_markables_of_one_entity(read, write):
    text = conllu([*["Entity=(e1"] * 600, "Entity=" + "e1)" * 600])
    (again,) = read(write(read(text), "conllu"))
    assert again.markables["begin"].tolist() == list(range(600))
