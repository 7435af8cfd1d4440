import sys

import pytest

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text

MODULE = """
import sqlalchemy as sa
from sucre.fdl.plugins import Function

longer = Function(
    lambda text, limit: len(text) > limit, ("text", "number"), "boolean",
    sql=lambda text, limit: sa.func.length(text) > limit,
)
backwards = Function(lambda text: text[::-1], ("text",), "category")
broken = Function(lambda text: 1 / 0, ("text",), "number")
undefined = Function(lambda text: float("nan"), ("text",), "number")
bare = len
sum = Function(lambda text: len(text), ("text",), "number")
dominates = Function(lambda a, b: a < b, ("text", "text"), "boolean")
"""
NAMES = ("longer", "backwards", "broken", "undefined", "bare", "absent", "sum", "dominates")


@pytest.fixture(autouse=True)
def installed_package(tmp_path, monkeypatch):
    metadata = tmp_path / "site" / "own_functions-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: own-functions\nVersion: 1\n")
    entries = "".join(f"{name} = own_functions:{name}\n" for name in NAMES)
    (metadata / "entry_points.txt").write_text(f"[sucre.functions]\n{entries}")
    (metadata.parent / "own_functions.py").write_text(MODULE)
    monkeypatch.syspath_prepend(metadata.parent)
    yield
    sys.modules.pop("own_functions", None)


def test_a_function_runs_on_every_back_end(engines):
    program = engines.compile("markable a: longer(mh, 4)\nmarkable b: !longer(m.alias, m.words)")
    expected = [(1, 0), (1, None), (0, None), (0, 1), (1, 0), (0, None)]
    assert engines.numpy(program, "markable") == engines.sql(program, "markable") == expected


def test_only_postgresql_needs_the_sql_form(engines):
    program = engines.compile("backwards(m2h)\nmissing(undefined(m2h))")
    assert engines.numpy(program)[0] == ("flesmih", True)
    if engines.connection.dialect.name == "sqlite":
        assert engines.sql(program)[0] == ("flesmih", True)
    else:
        with pytest.raises(SucreError, match="'backwards' has no SQL form"):
            engines.sql(program)


def test_a_function_hides_an_unreserved_built_in(engines):
    program = engines.compile("sum(m2h)\ndominates(m2h, m1h)\nmean(m1.sentence.all.weight)")
    assert engines.numpy(program)[0] == (7, True, 1.25)
    if engines.connection.dialect.name == "sqlite":
        assert engines.sql(program)[0] == (7, True, 1.25)


def test_a_failing_function_is_named_with_its_arguments(engines):
    with pytest.raises(SucreError, match=r"'broken' failed on \('Émile',\): ZeroDivisionError"):
        engines.numpy(engines.compile("broken(m1h)"))


@pytest.mark.parametrize("trusted", [(), ("own",), ("own_functions.inner",)])
def test_a_models_source_imports_only_trusted_packages(trusted):
    with pytest.raises(SucreError, match=r"'backwards'.*pass --trust own_functions$"):
        compile_text("backwards(m1h)", trusted=trusted)
    assert "own_functions" not in sys.modules
    assert compile_text("backwards(m1h)", trusted=(*trusted, "own_functions")).at("link")
    with pytest.raises(SucreError, match="pass --trust"):  # though it is imported by now
        compile_text("backwards(m1h)", trusted=trusted)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("longr(m1h, 1)", "did you mean longer?"),
        ("longer(m1h, m2h)", "expected a number"),
        ("bare(m1h)", "must name a sucre.Function"),
        ("absent(m1h)", "failed to load"),
    ],
)
def test_mistakes(source, message):
    with pytest.raises(SucreError, match=message):
        compile_text(source)
