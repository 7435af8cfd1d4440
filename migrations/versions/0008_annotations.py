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


def _let_read(table: str, like: str) -> None:
    """Scoring and training now read the table, and a role that could do those must still."""
    query = """
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END
        FROM pg_class, aclexplode(relacl)
        WHERE oid = CAST(:name AS regclass) AND privilege_type = 'SELECT'
    """
    connection = op.get_bind()
    for role in connection.scalars(sa.text(query), {"name": like}).all():  # quoted by the server
        connection.exec_driver_sql(
            f"GRANT SELECT ON {table} TO {role}", execution_options={"no_parameters": True}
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
    if op.get_bind().dialect.name == "postgresql":
        _let_read("run_annotation", like="run")
        _let_read("document_acceptance", like="document")
