"""A corpus's scheme and unjudged, and attention: in a new database, and in a released one."""

from contextlib import closing

import numpy as np
import pytest

from sucre import SucreError
from sucre.corpus.attention import ATTENTION
from sucre.db.corpora import corpus_with_id, find_corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.store import update_document
from sucre.resources import DEMO_FOLDER
from tests.db.revisions import restored_at
from tests.released import workspace
from tests.released.test_workspace import contents
from tests.released.workspace import execute

DEV = DEMO_FOLDER / "dev.conllu"


def stored(db, name="dev"):
    with closing(Database(db)) as database, database.read() as connection:
        corpus = find_corpus(connection, name)
        assert corpus_with_id(connection, corpus.id) == corpus
        return corpus


def fetch(db, document_id=1, vectors=True):
    with closing(Database(db)) as database, database.read() as connection:
        return Fetcher(connection, vectors=vectors).document(document_id)


def annotate(db, **widths):
    """Store a random matrix of each name and width with the first document. Returns them."""
    document, random = fetch(db, vectors=False), np.random.default_rng(0)
    for name, width in widths.items():
        name = ATTENTION if name == "attention" else name
        document.words[name] = random.random((len(document.words), width)).astype(np.float16)
    with closing(Database(db)) as database, database.write() as connection:
        update_document(connection, document)
    return document.words


def test_a_scheme_is_the_corpuss_name_unless_it_is_given(bench, db):
    assert (stored(db).scheme, stored(db).unjudged) == ("dev", None)
    bench.load(DEV, corpus="dev", replace=True, scheme="onto", unjudged="singletons")
    assert (stored(db).scheme, stored(db).unjudged) == ("onto", "singletons")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"scheme": " "}, "a scheme needs a name"), ({"unjudged": "mention"}, "mentions")],
)
def test_bad_options_are_refused(options, cause, bench):
    with pytest.raises(SucreError, match=cause):
        bench.load(DEV, corpus="other", **options)


def test_a_bad_value_is_refused_only_where_it_is_needed(bench, db):
    bench.sql("UPDATE corpus SET unjudged = 'some'", write=True)
    with pytest.raises(SucreError, match="unjudged is 'some' for the corpus 'dev'; UPDATE"):
        _ = stored(db).unjudged
    bench.drop(corpus="dev")


def test_attention_is_stored_and_replaced_with_the_vectors(bench, db):
    words = annotate(db, vector=4, attention=3)
    annotate(db)
    for name in ("vector", ATTENTION):
        found = fetch(db).words[name]
        assert found.dtype == np.float16 and np.array_equal(found, words[name])
        assert name not in fetch(db, vectors=False).words
    annotate(db, vector=2)
    assert ATTENTION not in fetch(db).words


def test_attention_is_absent_unless_every_sentence_has_it(bench, db):
    annotate(db, vector=4, attention=3)
    execute(db, "UPDATE sentence_vector SET attention = NULL WHERE sentence_id = 2")
    words = fetch(db).words
    assert "vector" in words and ATTENTION not in words


def test_a_users_word_column_is_not_stored_as_attention(bench, db):
    execute(db, "ALTER TABLE word ADD attention INTEGER")
    annotate(db, vector=4)
    assert not execute(db, "SELECT 1 AS one FROM sentence_vector WHERE attention IS NOT NULL")


@pytest.fixture(params=["0001", "0002", "0003"])
def old(request, db, tmp_path, monkeypatch):
    """The address of a released database, at each earlier revision."""
    monkeypatch.chdir(tmp_path)
    return restored_at(db, request.param)


def assert_reads_as_missing(db):
    assert (stored(db).scheme, stored(db).unjudged) == ("dev", None)
    [row] = execute(db, "SELECT min(id) AS id FROM document WHERE encoder IS NOT NULL")
    words = fetch(db, row["id"]).words
    assert "vector" in words and ATTENTION not in words


def test_a_released_database_gains_the_columns_and_loses_nothing(old):
    columns = workspace.columns(old)
    before = contents(old, columns)
    assert_reads_as_missing(old)
    assert contents(old, columns) == before
    assert {"scheme", "unjudged"} <= set(workspace.columns(old)["corpus"])
    annotate(old, vector=4, attention=3)
    assert fetch(old).words[ATTENTION].shape[1] == 3


def test_a_database_that_cannot_be_upgraded_works_without_them(old, sucre, monkeypatch):
    monkeypatch.setattr(Database, "_may_upgrade", lambda *_: False)
    assert_reads_as_missing(old)
    assert "older release" in sucre.refusal("load --corpus new --scheme s", DEV, "--db", old)
    if "last_id" in workspace.columns(old):
        sucre.ok("load --corpus new", DEV, "--db", old)
        annotate(old, vector=4, attention=3)
        assert ATTENTION not in fetch(old).words


@pytest.mark.parametrize(
    ("table", "column"),
    [("corpus", "scheme"), ("corpus", "unjudged"), ("sentence_vector", "attention")],
)
def test_the_users_own_column_is_never_taken_for_ours(table, column, old, sucre):
    execute(old, f"ALTER TABLE {table} ADD {column} TEXT DEFAULT 'mine'")
    before = workspace.columns(old)
    code, _, err = sucre("corpora --db", old)
    assert code == 0 and column in err and "rename yours" in err
    assert_reads_as_missing(old)
    assert workspace.columns(old) == before
    execute(old, f"ALTER TABLE {table} RENAME {column} TO mine")
    assert not sucre("corpora --db", old).err
    assert_reads_as_missing(old)
