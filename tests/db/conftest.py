from contextlib import closing

import pytest

from sucre.db.database import Database


@pytest.fixture
def database(db):
    with closing(Database(db)) as database:
        database.create()
        yield database


@pytest.fixture
def rows(bench):
    """A query's result as plain lists."""
    return lambda query: bench.sql(query).to_numpy().tolist()


@pytest.fixture
def gold_run(bench, tmp_path):
    """A decoding named `right` that makes the gold links."""
    links = bench.extract("soon", corpus="dev").iloc[:, :3].rename(columns={"status": "score"})
    links.to_csv(tmp_path / "right.csv", index=False)
    bench.decode(corpus="dev", run="right", scores=tmp_path / "right.csv")
