"""The columns that feature expressions read, against those that a corpus has."""

from collections.abc import Callable, Iterable
from functools import partial

import sqlalchemy as sa

from sucre.corpus.columns import COLUMNS
from sucre.corpus.errors import SucreError
from sucre.db.corpora import StoredCorpus
from sucre.db.fetch import EXPORT_COLUMNS, Fetcher
from sucre.db.user_columns import extended_table
from sucre.fdl.tree import Node, columns_read, walk

_WORDNET_COLUMNS = {("word", "synsets"), ("word", "hypernyms")}
_WORDNET_COLUMNS |= {("word", f"{pronoun}_likelihood") for pronoun in ("he", "she", "it", "they")}


def fetcher_for(trees: Iterable[Node], vectors: bool = False) -> Callable[[sa.Connection], Fetcher]:
    """Makes fetchers that skip the bulky columns that these expressions do not read."""
    unread = EXPORT_COLUMNS - {name for _, name in columns_read(trees)}
    return partial(Fetcher, without=unread, vectors=vectors)


def reads_wordnet(trees: Iterable[Node]) -> bool:
    return bool(columns_read(trees) & _WORDNET_COLUMNS)


def resources_read(corpus: StoredCorpus, trees: Iterable[Node]) -> list[str]:
    """The annotation besides tags and syntax that the corpus has and these expressions read."""
    return ["wordnet"] if reads_wordnet(trees) and corpus.has_wordnet else []


def require_user_columns(corpus: StoredCorpus, trees: Iterable[Node]) -> None:
    """A user's column that a model reads must be filled here, with values of the same kind."""
    wanted = {
        (n.args[0].type.kind, str(n.value), n.type.kind) for n in walk(trees) if n.op == "column"
    }
    for level, name, kind in sorted(wanted):
        if any(column.name == name for column in COLUMNS.get(level, ())):
            continue
        kinds = {column.name: column.kind for column in corpus.user_columns[level]}
        table = extended_table(level, corpus.user_columns)
        where = f"{table.name}.{name}"
        if name not in kinds or not corpus.has_values(table, name):
            raise SucreError(
                f"the model needs the column {where}, which corpus '{corpus.name}' lacks; "
                "add it with `sucre import-features` or `sucre store-features`"
            )
        if kinds[name] != kind:
            raise SucreError(f"the model needs {kind} values in {where}, not {kinds[name]} ones")
