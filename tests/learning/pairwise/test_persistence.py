import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from sklearn.preprocessing import FunctionTransformer

from sucre.corpus.errors import SucreError
from sucre.learning.pairwise.persistence import dump_estimator, load_estimator


def holding(name):
    """A saved estimator that holds the function or class of this name."""
    module, _, attribute = name.rpartition(".")

    def rename(node):
        found = node.get("__class__") == "dumps"
        return node | {"__module__": module, "__class__": attribute} if found else node

    with ZipFile(BytesIO(dump_estimator(FunctionTransformer(json.dumps)))) as source:
        schema = json.loads(source.read("schema.json"), object_hook=rename)
    with ZipFile(out := BytesIO(), "w") as target:
        target.writestr("schema.json", json.dumps(schema))
    return out.getvalue()


def test_a_scoring_function_needs_no_trust():
    loaded = load_estimator(holding("sklearn.metrics._classification.f1_score"), ())
    assert loaded.func.__name__ == "f1_score"


@pytest.mark.parametrize(
    "name",
    [
        "sklearn.neighbors._base.partial",  # only imported there
        "sklearn.tree._export.export_graphviz",  # writes a file
        "sklearn.ensemble.tests.test_forest.pickle",
        "sklearn.datasets._openml.fetch_openml",
    ],
)
def test_what_is_no_part_of_a_fitted_estimator_needs_trust(name):
    with pytest.raises(SucreError, match=f"pass --trust {name}"):
        load_estimator(holding(name), ())


def test_a_trusted_package_that_is_missing_is_named():
    with pytest.raises(SucreError, match="missing: No module named 'absent'"):
        load_estimator(holding("absent.function"), ["absent"])
