"""What a document's `annotation` says of its syntax."""

from sucre.corpus.document import Document

FROM_TREES = "-trees"
"""How the `annotation` of a document ends when its dependencies are derived: "penn-trees"."""


def has_derived_syntax(document: Document) -> bool:
    return str(document.features.get("annotation")).endswith(FROM_TREES)
