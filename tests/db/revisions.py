"""A released database, upgraded part of the way."""

from unittest.mock import patch

from alembic import command

from sucre.db.database import Database
from tests.released import workspace


def restored_at(db, revision):
    """Unpacks the first release's workspace into the current folder."""
    workspace.unpack(workspace.RELEASES[0])
    workspace.restore(db)
    upgrade = command.upgrade
    with patch.object(command, "upgrade", lambda config, _: upgrade(config, revision)):
        Database(db).close()
    assert workspace.execute(db, "SELECT * FROM alembic_version") == [{"version_num": revision}]
    return db
