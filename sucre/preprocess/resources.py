"""The data files beside this module: tag sets, dependency relations and lexicons."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def names(folder: str) -> tuple[str, ...]:
    paths = (files("sucre.preprocess") / "data" / folder).iterdir()
    return tuple(sorted(p.name.removesuffix(".toml") for p in paths if p.name.endswith(".toml")))


@cache
def load(folder: str, name: str) -> dict[str, Any]:
    path = files("sucre.preprocess") / "data" / folder / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))
