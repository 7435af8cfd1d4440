"""Add what annotators' runs need beside a decoding's tables, and record what was accepted."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _owner(table: str, index: bool = False) -> sa.Column[int]:
    target = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(
        f"{table}_id", sa.Integer, target, primary_key=True, autoincrement=False, index=index
    )


def upgrade() -> None:
    op.create_table(
        "run_annotation",
        _owner("run"),
        _owner("document", index=True),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("checked", sa.Text),
    )
    op.create_table(
        "run_edit",
        _owner("run"),
        _owner("document", index=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("time", "kind", "description")),
        sa.Column("change", sa.Text),
    )
    op.create_table(
        "document_acceptance",
        _owner("document", index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("run", "time")),
    )
