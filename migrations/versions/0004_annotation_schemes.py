"""Add a corpus's annotation scheme and what it leaves unjudged, and the attention of words."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    # If the user has a column of one of these names, the upgrade fails and changes nothing.
    op.add_column("corpus", sa.Column("scheme", sa.Text))
    op.add_column("corpus", sa.Column("unjudged", sa.Text))
    op.add_column("sentence_vector", sa.Column("attention", sa.LargeBinary))
