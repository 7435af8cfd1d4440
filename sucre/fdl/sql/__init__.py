"""The SQL back end: translates typed trees to queries that compute features in the database."""
