"""Gender and number columns, as UD features."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from sucre.corpus.table import Array, objects

KINDS = ("gender", "number")


@cache
def _spellings() -> dict[str, dict[str, list[str]]]:
    return dict(json.loads((files(__package__) / "data/morphology.json").read_bytes()))


def read_morphology(kind: str, cells: Sequence[str]) -> Array:
    """Each cell's feature, such as Number=Sing, or None."""
    features = {cell: feature for feature, each in _spellings()[kind].items() for cell in each}
    return objects(features.get(cell.lower()) for cell in cells)


def write_morphology(kind: str, feats: Array, cells: Sequence[str]) -> list[str]:
    """The source's cells, changed only where `feats` now says otherwise."""
    spellings = _spellings()[kind]
    written = []
    for text, cell, read in zip(feats, cells, read_morphology(kind, cells), strict=True):
        feature = next((each for each in (text or "").split("|") if each in spellings), None)
        written.append(cell if feature == read else spellings[feature][0] if feature else "-")
    return written


def merge_features(columns: Sequence[Array]) -> Array:
    """One column of features. Where two columns give a feature, the first wins."""

    def merge(values: tuple[str | None, ...]) -> str | None:
        items = [item for value in reversed(values) if value for item in value.split("|")]
        by_name = {item.partition("=")[0]: item for item in items}
        return "|".join(sorted(by_name.values(), key=str.lower)) or None

    return objects(map(cache(merge), zip(*columns, strict=True)))
