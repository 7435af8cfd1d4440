"""The columns that feature expressions read, against those that a corpus has."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus
from sucre.db.fetch import UNSCORED_COLUMNS, Fetcher
from sucre.db.user_columns import extended_table
from sucre.db.values import distinct_values
from sucre.fdl.lint.comparisons import find_warnings, note_warnings
from sucre.fdl.program import Program
from sucre.fdl.tree import Node, columns_read, walk
from sucre.resolver.columns import is_users, listed

_WORDNET_COLUMNS = {("word", "synsets"), ("word", "hypernyms")}
_WORDNET_COLUMNS |= {("word", f"{pronoun}_likelihood") for pronoun in ("he", "she", "it", "they")}
_WORDNET_COMPLETES = {("word", "natural_gender")}
_WORDNET_COMPLETES |= {(level, "semantic_class") for level in ("word", "markable")}
"""Without WordNet, these have values only for names and the words of the lexicon."""

_ADD_COLUMN = "`sucre import-features` or `sucre store-features`"


def unread_columns(trees: Iterable[Node]) -> frozenset[str]:
    """The bulky columns that neither these expressions nor scoring read."""
    return UNSCORED_COLUMNS - {name for _, name in columns_read(trees)}


def fetcher_for(trees: Iterable[Node], vectors: bool = False) -> Callable[[sa.Connection], Fetcher]:
    return partial(Fetcher, without=unread_columns(trees), vectors=vectors)


def reads_wordnet(trees: Iterable[Node]) -> bool:
    return bool(columns_read(trees) & _WORDNET_COLUMNS)


def resources_read(corpus: StoredCorpus, trees: Iterable[Node]) -> list[str]:
    """The annotation besides tags and syntax that the corpus has and these expressions read."""
    read = columns_read(trees) & (_WORDNET_COLUMNS | _WORDNET_COMPLETES)
    return ["wordnet"] if read and corpus.has_wordnet else []


def review_program(
    corpus: StoredCorpus, program: Program, trees: Collection[Node], progress: Progress
) -> None:
    """Warn of what the user wrote that cannot work on this corpus. The job evaluates `trees`."""
    stored = partial(distinct_values, corpus.connection, corpus.user_columns, corpus.id)
    note_warnings(find_warnings(program, stored), progress)
    note_empty_columns(corpus, columns_read(trees) & columns_read(program.places), progress)


def note_empty_columns(
    corpus: StoredCorpus, columns: Iterable[tuple[str, str]], progress: Progress
) -> None:
    by_remedy: dict[str, list[tuple[str, str]]] = {}
    for level, name in columns:
        if is_users(level, name):
            remedy = f" Add them with {_ADD_COLUMN}."
        elif level == "markable":  # a detector fills these
            continue
        else:
            remedy = " `sucre annotate --wordnet` adds them." * ((level, name) in _WORDNET_COLUMNS)
        if not corpus.has_values(extended_table(level, corpus.user_columns), name):
            by_remedy.setdefault(remedy, []).append((level, name))
    for remedy, empty in sorted(by_remedy.items()):
        progress.note(f"Corpus '{corpus.name}' has no values to read in {listed(empty)}.{remedy}")


def require_user_columns(corpus: StoredCorpus, trees: Iterable[Node]) -> None:
    """A user's column that a model reads must be filled here, with values of the same kind."""
    wanted = {
        (n.args[0].type.kind, str(n.value), n.type.kind) for n in walk(trees) if n.op == "column"
    }
    for level, name, kind in sorted(wanted):
        if not is_users(level, name):
            continue
        kinds = {column.name: column.kind for column in corpus.user_columns[level]}
        table = extended_table(level, corpus.user_columns)
        where = f"{table.name}.{name}"
        if name not in kinds or not corpus.has_values(table, name):
            raise SucreError(
                f"the model needs the column {where}, which corpus '{corpus.name}' lacks; "
                f"add it with {_ADD_COLUMN}"
            )
        if kinds[name] != kind:
            raise SucreError(f"the model needs {kind} values in {where}, not {kinds[name]} ones")
