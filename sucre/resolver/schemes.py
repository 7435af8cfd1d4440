"""Telling annotation schemes apart, when training has several.

The scheme is one more feature. In training it is each document's own. The model's feature source
then fixes it to a constant, the scheme that the model answers in.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sucre.corpus.columns import Column, UserColumns
from sucre.corpus.document import Document
from sucre.fdl.compiler import compile_text
from sucre.fdl.program import Program

_FEATURE, _COLUMN = "annotation_scheme", "scheme_in_training"
_DEFINITION = re.compile(rf'^((?:markable )?{_FEATURE}: )category\(".*"\)$', re.MULTILINE)
_PARTIAL_WORDS, _SHORTEST_CHAINS = 20_000, (2, 6)


def label_with_scheme(document: Document, scheme: str | None) -> None:
    document.features[_COLUMN] = scheme


def with_scheme_feature(program: Program, level: str, answer: str) -> Program:
    """Its feature reads `label_with_scheme`'s label, and its text has the constant `answer`."""
    head = f"{'' if level == 'link' else f'{level} '}{_FEATURE}"
    columns: UserColumns = {"document": (Column(_COLUMN, "category"),)}
    added = compile_text(f"group scheme\n{head}: d.{_COLUMN}", columns).at(level)
    others = [feature for feature in program.at(level) if feature.name != _FEATURE]
    text = program.text
    if not _DEFINITION.search(text):  # `suggest` copies a model's source, this line included
        text += f'\ngroup scheme\n{head}: category("")\nend group\n'
    features = {**program.features, level: [*others, *added]}
    return replace(program, text=answering_in(answer, text), features=features)


def partial_versions(keys: Sequence[Document]) -> list[Document]:
    """Some documents of each language, without singletons, and again with only long chains.

    Beside the whole ones, they teach a model to tell from the markables that it is given how many
    are anaphors. The corpus of a new language may mark every noun phrase, or only the characters.
    """
    words, found = Counter[str | None](), []
    for key in keys:
        language = key.features.get("language")
        if words[language] < _PARTIAL_WORDS and key.supervision.unjudged != "mentions":
            words[language] += len(key.words)
            entities = key.entity_numbers()
            for shortest in _SHORTEST_CHAINS:
                kept = np.bincount(entities)[entities] >= shortest
                found.append(key.with_markables(key.markables.take(kept)))
    return found


def answering_in(scheme: str, source: str) -> str:
    quoted = re.sub(r'["\\]', r"\\\g<0>", scheme)
    return _DEFINITION.sub(lambda found: f'{found[1]}category("{quoted}")', source)
