"""The database layer: the schema, connections, and storing and fetching documents and runs."""
