"""The links that the SQL back end generates, and the expressions that it refuses."""

import pickle
from contextlib import closing

import pytest

from sucre.corpus.errors import SucreError
from sucre.db.database import Database
from sucre.fdl.compiler import compile_text
from tests.fdl.engines import Engines
from tests.fdl.story import story


def test_admitted_links_and_their_status(engines):
    program = engines.compile("admit nearest 1: m1h.pos == m2h.pos\nadmit: m1.mrknum == 2")
    position = {i: n for n, i in enumerate(engines.documents[0].markables["id"].tolist())}
    rows = engines.connection.execute(engines.query(program, window=1))
    assert [(position[first], position[second], status) for first, second, status in rows] == [
        *[(0, 1, 1), (0, 2, 0), (1, 2, 0), (0, 3, 0), (1, 3, 0), (2, 3, 0)],
        *[(1, 4, 1), (2, 4, 0), (3, 4, 0), (1, 5, 0), (3, 5, 0), (4, 5, 0)],
    ]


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
        database.create()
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


def test_sql_refuses_entities(engines):
    with pytest.raises(SucreError, match=r"'size' uses e1 or e2.*--engine numpy"):
        engines.sql(engines.compile("size: count(e1)"))
