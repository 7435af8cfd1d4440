"""Importing LightGBM, and the limits that it sets on parameters."""

import sys
from types import ModuleType
from typing import Any

from sucre.corpus.errors import SucreError

_LARGEST = 2**31 - 1
_RANGES: dict[str, tuple[float, float]] = {
    "num_leaves": (2, 131_072),
    "feature_fraction": (0, 1),
    "learning_rate": (0, 10),
}


def import_lightgbm() -> ModuleType:
    """Its wheels leave out OpenMP, which macOS and small Linux images lack."""
    try:
        import lightgbm
    except OSError as error:
        cause = str(error).partition("\n")[0]
        command = "brew install libomp" if sys.platform == "darwin" else "apt install libgomp1"
        raise SucreError(
            f"LightGBM needs the OpenMP library, and cannot be loaded ({cause}). "
            f"Install it with `{command}`, or train with --classifier maxent"
        ) from None
    return lightgbm


def check_settings(settings: dict[str, Any]) -> None:
    """Refuse numbers that LightGBM would, which prints its own complaint before it raises."""
    for name, value in settings.items():
        low, high = _RANGES.get(name, (0, _LARGEST))
        if isinstance(value, bool) or not low <= value <= high:
            raise SucreError(f"the ranker's {name} must be from {low} to {high:,}, not {value}")
    import_lightgbm()
