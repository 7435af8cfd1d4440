import re
from pathlib import Path

import pytest

from sucre.fdl.compiler import compile_text, function_names

REFERENCE = (Path(__file__).parents[2] / "docs" / "language.md").read_text("utf-8")


@pytest.mark.parametrize("example", re.findall(r"```fdl\n(.*?)```", REFERENCE, re.S))
def test_an_example_compiles(example):
    assert compile_text(example).trees()


def test_the_table_of_functions_is_complete():
    table = REFERENCE.partition("## Functions")[2].partition("##")[0]
    assert sorted(set(re.findall(r"`(\w+)\(", table))) == function_names()
