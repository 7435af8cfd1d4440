"""Agreement with what the reference scorer and CorefUD's scorer print."""

import json

import pytest

from sucre.evaluation.scoring import Settings, count, pair_documents, scores
from sucre.formats.registry import ReadOptions, read_documents


def paired(key, response, format):
    options = ReadOptions(format=format)
    return pair_documents(*(read_documents([path], options, print) for path in (key, response)))


def check(pairs, settings, expected, metrics, case):
    found = scores(sum(count(key, response, settings) for key, response in pairs))
    for metric in metrics:
        # The reference scorer cuts off F1, so it prints 74.99 for 75.
        assert found[metric] == pytest.approx(expected[metric], abs=0.01 + 1e-9), (case, metric)


def test_the_reference_scorer(corpora):
    folder = corpora / "scoring" / "reference"
    cases = json.loads((folder / "expected.json").read_text())
    assert cases
    for name, expected in cases.items():
        pairs = paired(folder / expected["key"], folder / name, "conll2012")
        check(pairs, Settings(), expected, ("muc", "bcub", "ceafm", "ceafe", "blanc"), name)


@pytest.mark.parametrize("language", ["en", "cs"])
def test_the_corefud_scorer(corpora, language):
    stem = corpora / "scoring" / "corefud" / language
    pairs = paired(stem.with_suffix(".key.conllu"), stem.with_suffix(".response.conllu"), "conllu")
    cases = json.loads(stem.with_suffix(".expected.json").read_text())
    assert len(cases) == 6
    for name, expected in cases.items():
        match, singletons = name.split(", ")
        settings = Settings(match, singletons == "with singletons")
        check(pairs, settings, expected, ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea"), name)
