"""Imports run one way, from the commands down to the corpus."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "sucre"

MAY_IMPORT = {
    "corpus": [],
    "formats": ["corpus"],
    "preprocess": ["corpus"],
    "db": ["corpus"],
    "fdl": ["corpus", "db.schema", "db.user_columns"],
    "learning": ["corpus", "fdl"],
    "decoding": ["corpus", "fdl"],
    "evaluation": ["corpus"],
    "report": ["corpus", "evaluation"],
}
MAY_IMPORT["pipeline"] = list(MAY_IMPORT)
MAY_IMPORT["cli"] = MAY_IMPORT["api"] = list(MAY_IMPORT)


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
    allowed = tuple(f"sucre.{name}." for name in [layer, *MAY_IMPORT[layer]])
    assert not [
        (path.name, name)
        for path in (PACKAGE / layer).rglob("*.py")
        for name in imports(path)
        if name.split(".")[0] == "sucre" and not f"{name}.".startswith(allowed)
    ]
