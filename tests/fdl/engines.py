"""One program on one corpus, by each back end."""

import numpy as np

from sucre.db.corpora import create_corpus
from sucre.db.fetch import Fetcher
from sucre.db.store import store_document
from sucre.db.user_columns import add_user_column, find_user_columns
from sucre.fdl.compiler import compile_text
from sucre.fdl.sql.dialects import dialect_of, readable, register_functions
from sucre.fdl.sql.queries import Queries
from sucre.fdl.vectorized.evaluator import Evaluator

WINDOW = 100


def all_links(document):
    """Antecedents and anaphors, in the order of the SQL back end."""
    second, first = np.tril_indices(len(document.markables), -1)
    return first, second


class Engines:
    """Stores a corpus. Each back end then gives a tuple of feature values for each row."""

    def __init__(self, connection, documents, user_columns=None, name="test"):
        for level, columns in (user_columns or {}).items():
            for column in columns:
                add_user_column(connection, level, column)
        self.connection, self.user_columns = connection, find_user_columns(connection)
        corpus = create_corpus(connection, name, "en", replace=True)
        for document in documents:
            store_document(connection, corpus.id, document, self.user_columns)
        fetcher = Fetcher(connection)
        self.documents = [fetcher.document(i) for i in corpus.document_ids()]
        self.queries = Queries(dialect_of(connection), self.user_columns, corpus.id)

    def compile(self, text):
        return compile_text(text, self.user_columns)

    def numpy(self, program, level="link"):
        rows = []
        for document in self.documents:
            evaluator = Evaluator(document)
            links = all_links(document)
            frame = evaluator.links(*links) if level == "link" else evaluator.atomic(level)
            rows += zip(*(frame.python(f.tree) for f in program.at(level)), strict=True)
        return rows

    def query(self, program, level="link", window=WINDOW):
        register_functions(self.connection, [f.tree for f in program.at(level)])
        if level == "link":
            return self.queries.links(program.at(level), window, program.admissions)
        return self.queries.rows(level, program.at(level))

    def sql(self, program, level="link"):
        rows = self.connection.execute(self.query(program, level))
        return [tuple(row[-len(program.at(level)) :]) for row in rows]

    def printed_sql(self, program, level="link"):
        cursor = self.connection.connection.cursor()
        cursor.execute(readable(self.query(program, level), self.connection))
        return [row[-len(program.at(level)) :] for row in cursor.fetchall()]
