"""Importing LightGBM, and keeping its raw errors from the user."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from inspect import signature
from io import StringIO
from tempfile import TemporaryFile
from types import ModuleType
from typing import Any

import numpy as np

from sucre.corpus.errors import SucreError

_LARGEST = 2**31 - 1
_RANGES: dict[str, tuple[float, float]] = {
    "num_leaves": (2, 131_072),
    "feature_fraction": (0, 1),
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


def quiet_parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    """For LightGBM's own estimators, which otherwise print a line for each tree.

    A misspelt parameter is only one more such line to them, so it is refused here.
    """
    lightgbm = import_lightgbm()
    if parameters.keys() & {"verbose", "verbosity"}:
        return parameters
    passed_on = parameters.keys() - signature(lightgbm.LGBMModel).parameters.keys()
    settings = {"verbosity": 0} | {name: parameters[name] for name in passed_on}
    with redirect_stdout(StringIO()) as log, native_errors_hidden(), suppress(Exception):
        lightgbm.Dataset(np.zeros((1, 1)), params=settings).construct()
    if unknown := re.search(r"Unknown parameter: (\S+)", log.getvalue()):
        raise SucreError(f"LightGBM has no parameter '{unknown[1]}'")
    return {"verbosity": -1, **parameters}


@contextmanager
def native_errors_hidden() -> Iterator[None]:
    """LightGBM's C++ writes each error to the process's standard error, whatever its verbosity."""
    original = os.dup(2)
    try:
        with TemporaryFile() as sink:
            os.dup2(sink.fileno(), 2)
            yield
    finally:
        os.dup2(original, 2)
        os.close(original)
