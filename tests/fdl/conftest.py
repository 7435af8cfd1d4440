from contextlib import closing

import pytest

from sucre.db.database import Database
from tests.fdl.engines import Engines
from tests.fdl.story import USER_COLUMNS, story


@pytest.fixture
def connection(db):
    with closing(Database(db)) as database:
        database.create()
        with database.write() as opened:
            yield opened


@pytest.fixture
def engines(connection):
    """The story, between two other corpora, so that no id is a position."""
    Engines(connection, [story()], USER_COLUMNS, "before")
    stored = Engines(connection, [story()])
    Engines(connection, [story()], name="after")
    return stored
