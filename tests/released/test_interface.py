"""A later release may only add to the public interface."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import pytest
import typer

from tests.released import workspace
from tests.released.interface import PARTS, breaks, command, key_paths, shape, signature
from tests.spacy_pipeline import needs_spacy

# --cache must be accepted, but it has no effect, so where its value comes from does not matter.
IGNORED = re.compile(r"/--cache/(default|environment) ").search


@pytest.mark.parametrize(
    "part", [pytest.param(name, marks=needs_spacy if name == "spacy" else ()) for name in PARTS]
)
def test_the_interface_only_grows(release, part):
    frozen = json.loads((release / "interface.json").read_text(encoding="utf-8"))
    workspace.restore("sucre.db")
    assert [each for each in breaks(frozen[part], PARTS[part]()) if not IGNORED(each)] == []


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        (lambda run, other, *, limit=10, trust=(), mode=None: 0, None),
        (lambda run, other=None, limit=10, trust=(): 0, None),
        (lambda run, against, *, limit=10, trust=(): 0, "other is gone"),
        (lambda run, other, *, limit=5, trust=(): 0, "limit/default was 10, and is 5"),
        (lambda run, other, *, limit=10, trust=("x",): 0, "trust/default was []"),
        (lambda run, other, *, limit, trust=(): 0, "limit/default is gone"),
        (lambda other, run, *, limit=10, trust=(): 0, "run/position was 0, and is 1"),
        (lambda run, *, other, limit=10, trust=(): 0, "other/position is gone"),
        (lambda run, /, other, *, limit=10, trust=(): 0, "run/keyword is gone"),
        (lambda run, other, *, limit=10, trust=(), mode: 0, "mode is new, and has no default"),
    ],
)
def test_a_change_to_a_signature_is_noticed(new, complaint):
    old = signature(lambda run, other, *, limit=10, trust=(): 0)
    assert_complains(old, signature(new), complaint)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda frame: frame.assign(p=0), None),
        (lambda frame: frame[["recall"]], "columns/f1 is gone"),
        (lambda frame: frame[["f1", "recall"]], "columns is in another order"),
        (lambda frame: frame.drop("muc"), "rows/muc is gone"),
        (lambda frame: frame.rename_axis("name"), "index was 'metric'"),
    ],
)
def test_a_change_to_a_frame_is_noticed(change, complaint):
    frame = pd.DataFrame(0, pd.Index(["muc", "lea"], name="metric"), ["recall", "f1"])
    assert_complains(shape(frame), shape(change(frame)), complaint)


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        ({"folds": 3, "fixed": [{"end": 9, "begin": 8, "text": "it"}], "seed": 0}, None),
        ({"fixed": [{"begin": 1, "end": 2}]}, "folds is gone"),
        ({"folds": 2, "fixed": [{"begin": 1}]}, "fixed[].end is gone"),
    ],
)
def test_a_dropped_json_key_is_noticed(new, complaint):
    old = {"folds": 2, "fixed": [{"begin": 1, "end": 2}]}
    assert_complains(key_paths(old), key_paths(new), complaint)


def option(kind, *names, **settings):
    return Annotated[kind, typer.Option(*names, **settings)]


def described(model=Path, mode=Literal["full", "noun"], prune=bool, trust=list[str], db=None):
    app = typer.Typer(add_completion=False)
    db = db or option(str, envvar="SUCRE_DB")

    @app.command()
    def decode(
        model: model = None,
        mode: mode = "full",
        prune: prune = True,
        trust: trust = None,
        db: db = "sucre.db",
    ):
        pass

    return command(typer.main.get_command(app))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"model": str}, None),
        ({"mode": Literal["pronoun", "noun", "full"]}, None),
        ({"prune": option(bool, "--prune/--no-prune", "-p", help="Prune.")}, None),
        ({"prune": option(bool, "--prune")}, "--no-prune is gone"),
        ({"prune": option(bool, "--no-prune/--prune")}, "--prune/default was True"),
        ({"model": option(Path, "--file")}, "--model is gone"),
        ({"model": Literal["en", "de"]}, "--model took any text"),
        ({"mode": Literal["full", "pronoun"]}, "--mode/choices/noun is gone"),
        ({"trust": str}, "--trust/repeatable is gone"),
        ({"db": str}, "--db/environment is gone"),
    ],
)
def test_a_change_to_a_command_is_noticed(change, complaint):
    assert_complains(described(), described(**change), complaint)


def assert_complains(old, new, complaint):
    found = "\n".join(breaks(old, new))
    assert complaint in found if complaint else not found
