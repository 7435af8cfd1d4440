"""For the tests that need spaCy and its small English pipeline."""

from importlib.util import find_spec

import pytest

NAME = "en_core_web_sm"

needs_spacy = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec(NAME)), reason=f"spaCy or {NAME} is not installed"
)
