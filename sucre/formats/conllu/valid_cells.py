"""The nearest value that Universal Dependencies allows in UPOS, FEATS, DEPREL and DEPS."""

import re
from collections.abc import Callable

from sucre.corpus.universal_tags import UNIVERSAL_TAGS

_RELATIONS = {
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "root", "vocative", "xcomp"),
}
_SUBTYPE = re.compile(r"[a-z]+")
_FEATURE = re.compile(
    r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
)


def _upos(tag: str) -> str:
    return tag if tag in UNIVERSAL_TAGS else "X"


def _feats(text: str) -> str | None:
    pairs = (item.split("=") for item in text.split("|") if _FEATURE.fullmatch(item))
    values = {name: sorted(set(value.split(",")), key=str.lower) for name, value in pairs}
    items = (f"{name}={','.join(each)}" for name, each in values.items())
    return "|".join(sorted(items, key=str.lower)) or None


def _deprel(label: str) -> str:
    relation, _, subtype = label.lower().partition(":")
    if relation not in _RELATIONS:
        return "dep"
    return f"{relation}:{subtype}" if _SUBTYPE.fullmatch(subtype) else relation


def _deps(text: str) -> str:
    edges = (edge.partition(":") for edge in text.split("|"))
    return "|".join(
        f"{head}:{label if label.partition(':')[0] in _RELATIONS or label == 'ref' else 'dep'}"
        for head, _, label in edges
    )


VALID_CELLS: dict[str, Callable[[str], str | None]] = {
    "upos": _upos,
    "feats": _feats,
    "deprel": _deprel,
    "deps": _deps,
}
