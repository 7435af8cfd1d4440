"""Finding and loading spaCy pipelines. spaCy is an extra, and is imported only when needed."""

import gc
import shlex
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from sucre.corpus.annotation import SPACY_PREFIX, SyntaxSource
from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.annotators.spacy.ud_conversion import scheme_of
from sucre.preprocess.words.lexicon import language_code

if TYPE_CHECKING:
    from spacy.language import Language

CHUNK_WORDS = 1_000
"""The parser's memory grows with what it is given at once, so it gets about this many words."""

_NEW_STRINGS = 20_000
_strings_at_first: dict[str, int] = {}


def has_pipeline(language: str | None) -> bool:
    return language_code(language) in resources.load("spacy", "pipelines")


def default_pipeline(language: str | None) -> str:
    code = language_code(language)
    if name := resources.load("spacy", "pipelines").get(code):
        return str(name)
    if not code:
        raise SucreError(
            "the language is not known; name a spaCy pipeline with --pipeline, such as "
            "en_core_web_sm"
        )
    if not (len(code) <= 3 and code.isalpha()):
        raise SucreError(
            f"'{language}' is not a language code; give --language one such as en or de"
        )
    raise SucreError(
        f"there is no usual spaCy pipeline for '{language}'; parse the text with any Universal "
        "Dependencies parser, such as UDPipe or Stanza, and give its CoNLL-U, or name a spaCy "
        "pipeline with --pipeline"
    )


def recorded_pipeline(annotation: str, language: str | None) -> str:
    """The pipeline that a model was trained with, given the `annotation` in its file.

    It must be an installed spaCy pipeline, since `spacy.load` would import any package that an
    untrusted model file named.
    """
    if SyntaxSource.of(annotation) is not SyntaxSource.SPACY:
        return default_pipeline(language)
    name = annotation.removeprefix(SPACY_PREFIX)
    if name not in entry_points(group="spacy_models").names:
        raise SucreError(
            f"the model was trained with the spaCy pipeline {name!r}, which is not installed; "
            "name another with --pipeline, or install it with: "
            f"pip install 'sucre[spacy]' && python -m spacy download {shlex.quote(name)}"
        )
    return name


@lru_cache(maxsize=2)
def load_pipeline(name: str) -> "Language":
    """An installed pipeline, or one saved in a folder. It must have a dependency parser."""
    try:
        import spacy
    except ImportError:
        raise SucreError(
            "this needs spaCy; install it with: pip install 'sucre[spacy]' && "
            f"python -m spacy download {name}"
        ) from None
    try:
        nlp = spacy.load(name)
    except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
        if Path(name).exists() or spacy.util.is_package(name):
            raise SucreError(f"cannot load '{name}' as a spaCy pipeline: {error}") from None
        raise SucreError(
            f"the spaCy pipeline '{name}' is not installed; "
            f"install it with: python -m spacy download {name}"
        ) from None
    if not _parsers(nlp):
        raise SucreError(f"the spaCy pipeline '{name}' has no dependency parser; choose another")
    _strings_at_first[name] = len(nlp.vocab.strings)
    return nlp


def renewed_pipeline(name: str) -> "Language":
    """For a long stream. spaCy never forgets a word, so it is loaded again once it has met many."""
    known, at_first = len(load_pipeline(name).vocab.strings), _strings_at_first[name]
    if known - at_first > max(_NEW_STRINGS, at_first // 4):  # a large one takes longer to load
        load_pipeline.cache_clear()
        gc.collect()
    return load_pipeline(name)


def annotation_of(nlp: "Language") -> str:
    """The `annotation` of a document that this pipeline parsed: "spacy:en_core_web_sm"."""
    return f"{SPACY_PREFIX}{nlp.lang}_{nlp.meta['name']}"


def label_scheme(nlp: "Language") -> str | None:
    """The file in data/schemes that converts this pipeline's labels; None if they are UD's."""
    return scheme_of({label for name in _parsers(nlp) for label in nlp.pipe_labels.get(name, ())})


def _parsers(nlp: "Language") -> list[str]:
    return [name for name in nlp.pipe_names if "token.dep" in nlp.get_pipe_meta(name).assigns]
