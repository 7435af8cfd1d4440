"""`sucre drop`: removing a run, or a corpus with its runs."""

from sucre.corpus.errors import SucreError
from sucre.db.corpora import drop_corpus
from sucre.db.database import Database
from sucre.db.runs import drop_run


def drop(database: Database, corpus: str | None, run: str | None) -> None:
    if (corpus is None) == (run is None):
        raise SucreError("give exactly one of --corpus and --run")
    with database.write() as connection:
        if corpus is not None:
            drop_corpus(connection, corpus)
        if run is not None:
            drop_run(connection, run)
