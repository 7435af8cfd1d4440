"""Dependencies for the sentences that come with constituent trees only."""

import numpy as np

from sucre.corpus.annotation import TREES_SUFFIX
from sucre.corpus.document import Document
from sucre.corpus.table import missing
from sucre.preprocess.syntax.dependencies import Syntax, governors
from sucre.preprocess.syntax.grammar import grammar_for
from sucre.preprocess.syntax.tree_heads import head_trees


def derive_dependencies(document: Document) -> None:
    """Fill `governor` and `deprel` wherever a sentence has parse bits and no dependencies."""
    words = document.words
    if missing(words["parse"]).all():
        return
    parsed = Syntax(document).parsed
    if parsed.all() or (grammar := grammar_for(document)) is None:
        return
    derived = head_trees(document, grammar)
    words["governor"] = np.where(parsed, governors(words), derived.governor)
    words["deprel"] = np.where(parsed, words["deprel"], derived.deprel)
    if not parsed.any() and not missing(derived.deprel).all():
        document.features["annotation"] = grammar.name + TREES_SUFFIX
