"""An installed copy works away from the checkout. Its dependencies are this environment's."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = {"sucre": "sucre", "features": "sucre.features", "migrations": "sucre.migrations"}
PIP = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def shipped_files(root):
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*") if path.is_file())
    return [path.relative_to(root) for path in paths if "__pycache__" not in path.parts]


def test_the_package_list_matches_the_tree():
    found = {
        ".".join([FOLDERS[path.parts[0]], *path.parts[1:-1]])
        for path in shipped_files(ROOT)
        if path.suffix == ".py"
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert set(project["tool"]["setuptools"]["packages"]) == found


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, so that building leaves nothing in it."""
    copy = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    [built] = (source / "dist").glob("*.whl")
    return built


def repository(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, repository])
def test_an_install_is_complete_and_runs_the_demo(package, source, tmp_path):
    target, elsewhere = tmp_path / "target", tmp_path / "elsewhere"
    run(*PIP, "--no-compile", "--target", target, package(source))
    for path in shipped_files(source):
        assert target.joinpath(*FOLDERS[path.parts[0]].split("."), *path.parts[1:]).is_file()
    elsewhere.mkdir()
    options = {"cwd": elsewhere, "env": {**os.environ, "PYTHONPATH": str(target)}}
    where = "import sucre.features as f, sucre.migrations as m; print(f.__file__, m.__file__)"
    assert run(sys.executable, "-c", where, **options).count(str(target)) == 2
    assert "CoNLL" in run(sys.executable, target / "bin" / "sucre", "demo", **options)


def test_a_clone_runs_on_its_own_features_and_migrations(source):
    """Python started in a clone imports the clone's `sucre`, whatever else is installed."""
    (source / "features" / "only-here.fdl").write_text("same: m1h == m2h\n", encoding="utf-8")
    with (source / "migrations" / "env.py").open("a", encoding="utf-8") as file:
        file.write("print('migrated here')\n")
    sucre, demo = [sys.executable, "-m", "sucre"], "sucre/resources/demo/dev.conllu"
    with closing(sqlite3.connect(source / "sucre.db")) as database:  # an empty one needs none
        database.execute("CREATE TABLE mine (note TEXT)")
    assert "migrated here" in run(*sucre, "load", demo, "--corpus", "c", cwd=source)
    assert "same" in run(*sucre, "check", "only-here", cwd=source)
