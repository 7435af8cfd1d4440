"""Setting up and fitting a scikit-learn-style estimator, whose failures become messages."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from textwrap import shorten
from typing import Any

import numpy as np

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.table import Array
from sucre.learning.boosted.library import native_errors_hidden

_SOURCE_LINE = re.compile(r" at \S+, line \d+ \.$")
"""LightGBM ends a message with a place in its own source."""


@contextmanager
def explained(estimator: Any, failure: str) -> Iterator[None]:
    """Estimators raise errors of any class at a parameter that does not suit them."""
    try:
        yield
    except (MemoryError, SucreError):
        raise
    except Exception as error:
        cause = _SOURCE_LINE.sub("", shorten(str(error), 400)) or type(error).__name__
        raise SucreError(f"{type(estimator).__name__} {failure}: {cause}") from None


def check_parameters(estimator: Any, parameters: dict[str, Any]) -> None:
    names = estimator.get_params()
    if unknown := sorted(parameters.keys() - names.keys()):
        kind, hint = type(estimator).__name__, suggest(unknown[0], names)
        raise SucreError(f"{kind} has no parameter '{unknown[0]}'; {hint}")
    check_values(estimator.set_params(**parameters))


def check_values(estimator: Any) -> None:
    """Refuse now the values that scikit-learn would refuse when training begins."""
    if hasattr(estimator, "_parameter_constraints") and hasattr(estimator, "_validate_params"):
        with explained(estimator, "cannot be trained"):
            estimator._validate_params()


def fit_quietly(estimator: Any, matrix: Any, labels: Array, weights: Array) -> None:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import has_fit_parameter

    options = {"sample_weight": weights} if has_fit_parameter(estimator, "sample_weight") else {}
    with (
        explained(estimator, "cannot be trained"),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        native_errors_hidden() if is_lightgbm(type(estimator).__module__) else nullcontext(),
    ):
        estimator.fit(matrix, labels.astype(np.int8), **options)


def is_lightgbm(name: str) -> bool:
    return re.match(r"lightgbm[.:]", name) is not None
