"""Where a document's syntax comes from, as its `annotation` column records it."""

from enum import Enum, auto

from sucre.corpus.document import Document

SPACY_PREFIX, TREES_SUFFIX = "spacy:", "-trees"


class SyntaxSource(Enum):
    CORPUS = auto()
    """Dependencies that were loaded with the words, if there are any."""
    TREES = auto()
    """Dependencies derived from constituent trees: "penn-trees"."""
    SPACY = auto()
    """A spaCy pipeline's parse: "spacy:en_core_web_sm"."""

    @classmethod
    def of(cls, annotation: str | None) -> "SyntaxSource":
        if (annotation or "").startswith(SPACY_PREFIX):
            return cls.SPACY
        return cls.TREES if (annotation or "").endswith(TREES_SUFFIX) else cls.CORPUS


def has_derived_syntax(document: Document) -> bool:
    return SyntaxSource.of(document.features.get("annotation")) is SyntaxSource.TREES
