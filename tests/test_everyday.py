"""The shipped models on each kind of everyday text. Nothing here needs the real corpora."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import sucre
from sucre.resources import MODELS
from tests.spacy_pipeline import needs_spacy, why_unusable

pytestmark = needs_spacy

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
KINDS = ("all", "binding", "plural", "names", "description", "shift", "dummy", "speakers", "layout")
LEAST_RIGHT = {
    "en": (80, 85, 75, 75, 80, 70, 50, 65, 85),
    "en-vectors": (90, 90, 85, 85, 85, 85, 80, 65, 70),
}
"""By kind, in percent: a few texts below what each model gets, to allow for other processors."""


@pytest.fixture(params=LEAST_RIGHT)
def model(request):
    if reason := why_unusable(request.param):
        pytest.skip(reason)
    return request.param


def shares_right(model):
    options = "--only", "everyday", "--texts", BENCHMARKS / "everyday/dev.txt", "--model", model
    command = [sys.executable, BENCHMARKS / "running_text.py", ".", *options]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return {kind: float(share) for kind, share in re.findall(r": (\w+) \S+ \| ([\d.]+)", printed)}


def test_each_kind_of_text_is_mostly_right(model):
    found, least = shares_right(model), dict(zip(KINDS, LEAST_RIGHT[model], strict=True))
    assert found.keys() == least.keys()
    assert not {kind: share for kind, share in found.items() if share < least[kind]}


def test_plain_texts_are_resolved_as_anyone_would(model):
    expected = {
        "The committee has reviewed it.": "The committee has reviewed it.",
        "Leo lives in Rome. He is a cook. Ivan lives in Riga. He is a sailor.": (
            "Leo lives in Rome. Leo is a cook. Ivan lives in Riga. Ivan is a sailor."
        ),
        "Ann and Bo left early. They were tired.": "Ann and Bo left early. Ann and Bo were tired.",
        "Mark met Paul and gave him a key.": "Mark met Paul and gave Paul a key.",
    }
    assert {text: sucre.resolve(text, model).resolved for text in expected} == expected


def test_the_accurate_model_is_small():
    assert MODELS["en-vectors"].stat().st_size <= 15e6
