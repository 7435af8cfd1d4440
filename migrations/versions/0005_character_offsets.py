"""Add the character offsets of words, and the running text that they count."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    # If the user has a column or a table of one of these names, the upgrade changes nothing.
    op.add_column("word", sa.Column("begin_char", sa.Integer))
    op.add_column("word", sa.Column("end_char", sa.Integer))
    document = sa.ForeignKey("document.id", ondelete="CASCADE")
    op.create_table(
        "document_source",
        sa.Column("document_id", sa.Integer, document, primary_key=True, index=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("verbatim", sa.Text),
        sa.Column("digest", sa.Text),
    )
