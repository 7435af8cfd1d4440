"""Looking rows up by the ids that a user's file gives."""

import numpy as np
import sqlalchemy as sa

from sucre.corpus.table import Array, Table
from sucre.db import bulk


def rows_between(connection: sa.Connection, table: sa.Table, ids: Array, *names: str) -> Table:
    """`id` and the named columns, in order of id, from the least of these ids to the greatest."""
    query = sa.select(table.c.id, *(table.c[name] for name in names)).order_by(table.c.id)
    found = bulk.select(connection, query.where(table.c.id.between(int(ids.min()), int(ids.max()))))
    columns = {name: np.array(values.tolist()) for name, values in found.items()}
    return Table(len(columns["id"]), columns)
