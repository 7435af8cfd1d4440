import numpy as np
import pytest
import sqlalchemy as sa

from sucre.corpus.table import objects
from sucre.db import bulk

TYPES = {"id": sa.Integer, "text": sa.Text, "whole": sa.Integer, "flag": sa.Boolean}


@pytest.mark.parametrize("size", [0, 1, 120, 253])
def test_every_value_comes_back(database, size):
    columns = (sa.Column(name, kind) for name, kind in (TYPES | {"share": sa.Double}).items())
    table = sa.Table("sample", sa.MetaData(), *columns)
    rows = [
        ("", 7, True, 0.1),
        (None, None, None, None),
        ("nan\t\\N", -2, False, -1e-9),
    ]
    expected = [(n + 1, *rows[n % 3]) for n in range(size)]
    values = {name: objects(row[i] for row in expected) for i, name in enumerate(table.c.keys())}
    numbers = {name: each.astype(np.float64) for name, each in values.items() if name != "text"}
    with database.write() as connection:
        table.create(connection)
        bulk.insert(connection, table, values | numbers)
        assert connection.execute(table.select().order_by("id")).all() == expected
        assert list(bulk.select(connection, table.select().order_by("id"))["text"]) == list(
            values["text"]
        )
