"""For the tests that need spaCy and its small English pipeline, or a shipped model's encoder."""

from importlib.util import find_spec

import pytest

from sucre.preprocess.annotators.encoders import download_note
from sucre.resolver.model import read_model
from sucre.resources import MODELS

NAME = "en_core_web_sm"

needs_spacy = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec(NAME)), reason=f"spaCy or {NAME} is not installed"
)


def why_unusable(model):
    """None if the shipped model's encoder, if it has one, is at hand. Tests download nothing."""
    if not (encoder := read_model(MODELS[model]).description.encoder):
        return None
    if not (find_spec("torch") and find_spec("transformers")):
        return "the vectors extra is not installed"
    return download_note(encoder) and f"{encoder} is not downloaded; use --model {model} once"
