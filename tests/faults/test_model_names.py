"""A name that a model file holds imports, reads and downloads nothing by itself."""

import sys
from pathlib import Path

import pytest

from sucre import SucreError, resolve
from sucre.resolver.archive import read_archive, write_archive
from sucre.resolver.model import read_model
from sucre.resolver.text import cached_resolver

PLUGIN = "from sucre import Function\nsize = Function(len, ('text',), 'number')\n"
DECODE = "decode --corpus demo-dev --model other.sucre --run r"


def rewrite(change, source="demo.sucre"):
    change(state := read_archive(Path(source)))
    with Path("other.sucre").open("wb") as out:
        write_archive(state, out)


def with_source(line):
    return lambda state: state.update(features=f"{state['features']}\n{line}\n")


@pytest.fixture
def plugin(workspace, monkeypatch):
    """The installed package `bystander` offers the function `size`."""
    for folder in ("bystander", "bystander-1.dist-info"):
        Path(folder).mkdir()
    Path("bystander/__init__.py").write_text("class Estimator: ...\n")
    Path("bystander/sizes.py").write_text(PLUGIN)
    Path("bystander-1.dist-info/METADATA").write_text("Name: bystander\nVersion: 1\n")
    entry = "[sucre.functions]\nsize = bystander.sizes:size\n"
    Path("bystander-1.dist-info/entry_points.txt").write_text(entry)
    monkeypatch.syspath_prepend(workspace)
    yield
    for name in ("bystander", "bystander.sizes"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda state: state["description"].update(classifier="bystander.Estimator"), "damaged"),
        (with_source("x: bystander(m1h.string)"), "unknown function 'bystander'"),
        (with_source("x: size(m1h.string)"), "pass --trust bystander.sizes"),
        (with_source("let unused(x) = size(x)\nx: unused(m1h)"), "pass --trust bystander.sizes"),
    ],
    ids=["classifier", "module", "function", "function in a let"],
)
def test_a_module_named_in_a_model_is_not_imported(change, message, sucre, plugin):
    rewrite(change)
    refusal = sucre.refusal(DECODE)
    assert "other.sucre" in refusal and message in refusal
    assert "bystander" not in sys.modules
    assert sucre.rows("SELECT name FROM run") == [("demo",)]


def test_a_function_serves_a_model_once_its_package_is_trusted(sucre, plugin):
    Path("own.fdl").write_text('include "soon"\nlength: size(m2h.string)\n')
    sucre.ok("train --corpus demo-train --features own.fdl --classifier tree --out other.sucre")
    Path("own.fdl").unlink()
    assert "for the function 'size'" in sucre.refusal(f"{DECODE} --trust bystand")
    for name in ("bystander", "bystander.sizes"):
        sucre.ok(f"{DECODE} --replace --trust {name}")
    assert cached_resolver("other.sucre", ("bystander",))
    with pytest.raises(SucreError, match="pass --trust bystander"):
        resolve("It is.", "other.sucre")


def test_the_users_own_rules_beside_a_model_need_no_trust(sucre, plugin):
    Path("own.fdl").write_text("demolish all: size(m2h.string) > 0\n")
    sucre.ok("decode --corpus demo-dev --model demo.sucre --rules own.fdl --run r")
    assert not any(chosen for chosen, _ in sucre.links("r").values())


def test_a_detectors_source_is_held_to_the_same(plugin):
    detector = {"features": "markable length: size(mh.string)"}
    rewrite(lambda state: state.update(detector=detector))
    with pytest.raises(SucreError, match="pass --trust bystander"):
        read_model(Path("other.sucre"))


@pytest.mark.parametrize("name", ["notes.txt", "soon"])
def test_a_model_includes_no_file(name, sucre, workspace):
    Path("notes.txt").write_text("private words")
    rewrite(with_source(f'include "{name}"'))
    refusal = sucre.refusal(f"{DECODE} --trust {name}")
    assert f"would include the file '{name}'" in refusal and "private" not in refusal
