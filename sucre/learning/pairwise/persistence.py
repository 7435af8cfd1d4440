"""Saving an estimator in the skops format, and loading it without running untrusted code."""

import json
import sys
from collections.abc import Collection
from io import BytesIO
from typing import Any
from zipfile import ZipFile, ZipInfo

from sucre.corpus.errors import SucreError
from sucre.learning.boosted.library import import_lightgbm
from sucre.learning.pairwise.fitting import explained, is_lightgbm

# skops trusts scikit-learn's estimators, but not all that they hold once fitted.
_CONTAINERS = ("collections.OrderedDict", "numpy.dtype", "sklearn.utils._bunch.Bunch")
_MODULES_OF_CLASSES = (
    *("sklearn._loss", "sklearn.calibration", "sklearn.ensemble", "sklearn.gaussian_process"),
    *("sklearn.metrics._dist_metrics", "sklearn.metrics._scorer", "sklearn.multiclass"),
    *("sklearn.model_selection._classification_threshold", "sklearn.model_selection._split"),
    *("sklearn.neighbors", "sklearn.neural_network", "sklearn.tree"),
    "sklearn.utils._metadata_requests",
    "_loss",  # what sklearn._loss._loss calls itself in some releases
)
_MODULES_OF_FUNCTIONS = (
    *("sklearn.metrics._classification", "sklearn.metrics._ranking"),
    *("sklearn.feature_selection._mutual_info", "sklearn.feature_selection._univariate_selection"),
)


def dump_estimator(estimator: Any) -> bytes:
    import skops.io

    with explained(estimator, "cannot be saved without pickle"):
        return _repeatable(skops.io.dumps(estimator))


def load_estimator(saved: bytes, trust: Collection[str]) -> Any:
    """Types outside scikit-learn are imported only if `trust` names them or their package."""
    import skops.io

    unknown = skops.io.get_untrusted_types(data=saved)
    foreign = [name for name in unknown if not _is_scikit_part(name)]
    if refused := [name for name in foreign if not within(name, trust)]:
        flags = " ".join(f"--trust {name}" for name in refused)
        raise SucreError(f"it would import {', '.join(refused)}. If you trust that, pass {flags}")
    if any(map(is_lightgbm, foreign)):
        import_lightgbm()
    try:
        return skops.io.loads(saved, trusted=unknown)
    except ImportError as error:
        raise SucreError(f"its classifier needs a package that is missing: {error}") from None


def within(name: str, packages: Collection[str]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def _is_scikit_part(name: str) -> bool:
    """It must be defined in the module named, which can reach anything that it has imported.

    Nothing is imported to find out: skops has already imported scikit-learn's modules.
    """
    module, _, attribute = name.rpartition(".")
    part = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
    homes = _MODULES_OF_CLASSES if isinstance(part, type) else _MODULES_OF_FUNCTIONS
    defined_there = getattr(part, "__module__", None) == module
    return name in _CONTAINERS or (defined_there and within(module, homes))


def _repeatable(saved: bytes) -> bytes:
    """skops names objects by their addresses. Numbered in order, equal models have equal bytes."""
    names: dict[object, int] = {}
    out = BytesIO()
    with ZipFile(BytesIO(saved)) as source, ZipFile(out, "w") as target:
        files: dict[str, str] = {}

        def renumber(node: dict[str, Any]) -> dict[str, Any]:
            if "__id__" in node:
                node["__id__"] = names.setdefault(node["__id__"], len(names) + 1)
            if "__loader__" in node and isinstance(old := node.get("file"), str):
                node["file"] = files.setdefault(old, f"{len(files)}.{old.rpartition('.')[2]}")
            return node

        schema = json.loads(source.read("schema.json"), object_hook=renumber)
        target.writestr(ZipInfo("schema.json"), json.dumps(schema))
        for old, new in files.items():
            target.writestr(ZipInfo(new), source.read(old))
    return out.getvalue()
