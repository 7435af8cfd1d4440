"""Imports run one way, from the commands down to the corpus."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "sucre"

MAY_IMPORT = {
    "corpus": "",
    "resources": "corpus",
    "formats": "corpus",
    "preprocess": "corpus",
    "db": "corpus resources",
    "evaluation": "corpus",
    "fdl": "corpus resources db.schema db.user_columns",
    "execution": "corpus db",
    "learning": "corpus fdl",
    "detection": "corpus preprocess fdl evaluation learning",
    "resolver": "corpus resources preprocess fdl evaluation learning detection",
    "analysis": "corpus preprocess fdl evaluation learning resolver",
    "correction": "corpus preprocess evaluation detection resolver analysis",
    "report": "corpus evaluation resolver analysis correction",
}
MAY_IMPORT["jobs"] = " ".join(MAY_IMPORT)
MAY_IMPORT["api"] = " ".join(MAY_IMPORT)
# The two jobs without a database have no method of Workbench.
MAY_IMPORT["cli"] = "corpus formats analysis report api server jobs.resolve jobs.score_files"
MAY_IMPORT["server"] = "corpus evaluation correction report api"
MAY_IMPORT["integrations"] = "api"

RELEASED_ALIAS = PACKAGE / "preprocess" / "detection.py"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == MAY_IMPORT.keys()


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    allowed = tuple(f"sucre.{name}." for name in [layer, *MAY_IMPORT[layer].split()])
    assert not [
        (path.name, name)
        for path in set((PACKAGE / layer).rglob("*.py")) - {RELEASED_ALIAS}
        for name in imports(path)
        if name.split(".")[0] == "sucre" and not f"{name}.".startswith(allowed)
    ]


def test_only_the_database_layer_and_the_language_build_sql():
    assert not [
        path.name
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] not in ("db", "fdl")
        and any(call in path.read_text("utf-8") for call in ("sa.select(", "exec_driver_sql("))
    ]
