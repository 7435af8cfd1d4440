"""Past a limit there is a message, never a traceback or a long wait."""

import pickle
from contextlib import closing

import pytest

from sucre.corpus.errors import SucreError
from sucre.db.database import Database
from sucre.fdl.compiler import compile_text
from tests.fdl.engines import Engines
from tests.fdl.story import story


def lets(first, step, count=60):
    return "\n".join([first, *(step.format(n=n + 1, last=n) for n in range(count))])


TOO_LARGE = {
    "open brackets": "(" * 100_000,
    "brackets": "(" * 20_000 + "1" + ")" * 20_000,
    "sum": "1" + " + 1" * 5_000,
    "dots": "m1h" + ".next" * 5_000,
    "doubling": lets("let a0 = 1", "let a{n} = a{last} + a{last}"),
    "squaring": lets("let f0(x) = x + x", "let f{n}(x) = f{last}(f{last}(x))") + "\nf20(1)",
    "discarding": lets(
        "let pick(x, y) = x\nlet f0(x) = x", "let f{n}(x) = pick(f{last}(x + 1), f{last}(x + 2))"
    )
    + "\nf40(1)",
    "calls": lets("let f0(x) = x", "let f{n}(x) = f{last}(x)", 500) + "\nf500(1)",
    "attributes": lets("word a0: 1", "word a{n}: w.next.a{last}", 110),
    "statements": "1\n" * 2_001,
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_source_past_the_limits(name):
    with pytest.raises(SucreError, match=r"never closed|levels deep|over 2,000 statements"):
        compile_text(TOO_LARGE[name])


@pytest.mark.parametrize(
    ("step", "start", "deepest"),
    [
        ("{}.next", "m1h", 95),
        ("1 - ({})", "1", 48),
        ("1 + {}", "1", 98),
        ("abs({})", "m1.words", 97),
        ("!{}", "true", 98),
        ("lower({})", "m1h", 95),
        ("if true then {}", "1", 98),
        ("first(m1a[w == {}])", "m1h", 30),
        ("first({}.dependents)", "m1h", 45),
        ("text(m1a[w == {}])", "m1h", 18),
    ],
)
def test_deep_sql_is_right_or_refused(db, step, start, deepest):
    with closing(Database(db)) as database:
        with database.write() as connection:
            engines = Engines(connection, [story()])
        source, refusals = start, []
        for depth in range(1, deepest + 1):
            source = step.format(source)
            if depth not in (2, 4, 7, 13, 25, 48, deepest):
                continue
            program = pickle.loads(pickle.dumps(compile_text(source)))
            expected = engines.numpy(program)
            try:
                with database.read() as engines.connection:
                    assert engines.sql(program) == expected
            except SucreError as error:
                refusals.append((depth, str(error)))
    assert all(depth > 2 and "--engine numpy" in message for depth, message in refusals)
