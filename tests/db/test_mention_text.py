"""The view mention_text, against the same values computed from fetched documents."""

from collections import Counter
from contextlib import closing

import pytest

from sucre import SucreError, Workbench
from sucre.db import sqlite
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.runs import all_runs, fetch_markables
from sucre.resources import DEMO_FOLDER
from tests.db.revisions import restored_at
from tests.released import workspace
from tests.released.test_workspace import contents
from tests.released.workspace import execute

# "Ann and Bo ... both" is discontinuous, and three markables begin at the first word.
STORY = """\
# newdoc id = story
# global.Entity = eid-etype-head-other
1	Ann	Ann	PROPN	_	_	4	nsubj	_	Entity=(e3[1/2]-person-1(e1-person-1)
2	and	and	CCONJ	_	_	3	cc	_	_
3	Bo	Bo	PROPN	_	_	1	conj	_	Entity=(e2-person-1)e3[1/2])
4	sang	sing	VERB	_	_	0	root	_	_
5	both	both	DET	_	_	1	det	_	Entity=(e3[2/2]-person-1)

1	Rain	rain	NOUN	_	_	2	nsubj	_	Entity=(e4-event-1)
2	fell	fall	VERB	_	_	0	root	_	_

1	They	they	PRON	_	_	2	nsubj	_	Entity=(e3-person-1)
2	hid	hide	VERB	_	_	0	root	_	_
3	her	her	PRON	_	_	2	obj	_	Entity=(e1-person-1)

"""


def expected_rows(corpus, document, run, markables):
    strings, sentences = document.words["string"], document.words["sentence"]
    ids, begins, ends, heads, entities = (
        markables[name].tolist() for name in ("id", "begin", "end", "head", "entity")
    )

    def text(row):
        spans = markables["parts"][row] or [(begins[row], ends[row])]
        return " ".join(word for begin, end in spans for word in strings[begin : end + 1])

    in_order = sorted(range(len(ids)), key=lambda row: (begins[row], -ends[row], ids[row]))
    for row in in_order:
        if run and entities[row] is None:
            continue
        chain = [each for each in in_order if entities[each] == entities[row]]
        chain = [row] if entities[row] is None else chain
        place, number, previous = chain.index(row), in_order.index(row), [None] * 5
        if place:
            before = chain[place - 1]
            previous = [
                *(ids[before], text(before), sentences[heads[row]] - sentences[heads[before]]),
                *(number - in_order.index(before), heads[row] - heads[before]),
            ]
        yield (
            *(ids[row], corpus, document.name, run, entities[row], text(row), strings[heads[row]]),
            *(sentences[heads[row]] + 1, number + 1, place + 1, len(chain), *previous),
        )


def assert_is_right(db, view="mention_text"):
    """Returns how many rows it has for each run."""
    expected = []
    query = "SELECT d.id, c.id, c.name FROM document d JOIN corpus c ON c.id = d.corpus_id"
    with closing(Database(db)) as database, database.read() as connection:
        fetcher, runs = Fetcher(connection), all_runs(connection).values()
        for document_id, corpus_id, corpus in connection.exec_driver_sql(query).all():
            document = fetcher.document(document_id)
            expected += expected_rows(corpus, document, None, document.markables)
            for run in runs:
                if run.corpus_id == corpus_id and run.finished and run.kind == "decoding":
                    markables = fetch_markables(fetcher, run, document)
                    expected += expected_rows(corpus, document, run.name, markables)
    found = [tuple(row.values()) for row in execute(db, f"SELECT * FROM {view}")]
    assert Counter(found) == Counter(expected)
    return Counter(row[3] for row in found)


@pytest.fixture
def story(bench, tmp_path):
    (tmp_path / "story.conllu").write_text(STORY)
    bench.load(tmp_path / "story.conllu", corpus="story", language="en")


def test_a_short_story(story, db):
    columns = """text, sentence_number, markable_number, chain_position, chain_size, previous_text,
                 sentence_distance, markable_distance, word_distance"""
    found = execute(db, f"SELECT {columns} FROM mention_text WHERE corpus = 'story' ORDER BY 3")
    assert [tuple(row.values()) for row in found] == [
        ("Ann and Bo both", 1, 1, 1, 2, None, None, None, None),
        ("Ann", 1, 2, 1, 2, None, None, None, None),
        ("Bo", 1, 3, 1, 1, None, None, None, None),
        ("Rain", 2, 4, 1, 1, None, None, None, None),
        ("They", 3, 5, 2, 2, "Ann and Bo both", 2, 4, 7),
        ("her", 3, 6, 2, 2, "Ann", 2, 4, 9),
    ]


def test_gold_and_runs_of_each_kind(bench, db, gold_run, story):
    bench.load(DEMO_FOLDER / "dev.conllu", corpus="twin", language="en")
    for run in ("detected", "again", "unfinished"):
        bench.decode(corpus="dev", run=run, rules="rules-universal", markables="detected")
    bench.decode(corpus="story", run="story", rules="rules-universal")
    bench.links(corpus="dev", purpose="train", run="links")
    execute(db, "UPDATE run SET finished = FALSE WHERE name = 'unfinished'")
    assert assert_is_right(db).keys() == {None, "right", "detected", "again", "story"}


def test_edited_tables(bench, db, gold_run):
    """Ids out of text order, equal spans, no entities, equal names, and gaps in a response."""
    bench.sql(
        """INSERT INTO markable (id, document_id, begin_word_id, end_word_id, head_word_id, entity)
           SELECT 9000 + id, document_id, begin_word_id, end_word_id + id % 2, head_word_id, entity
           FROM markable WHERE id < 5;
           UPDATE markable SET entity = NULL WHERE id % 5 = 0;
           UPDATE document SET name = 'same';
           DELETE FROM run_markable WHERE markable_id % 3 = 0""",
        write=True,
    )
    assert assert_is_right(db).keys() == {None, "right"}


def test_numbers_are_those_of_the_language(bench, tmp_path):
    (tmp_path / "numbers.fdl").write_text("sentence: m2.stcnum\nplace: m2.mrknum\n")
    features = bench.extract(tmp_path / "numbers.fdl", corpus="dev")
    numbers = features[["second_markable_id", "sentence", "place"]].drop_duplicates()
    view = bench.sql(
        "SELECT markable_id, sentence_number, markable_number FROM mention_text "
        "WHERE markable_number > 1"
    )
    assert sorted(view.to_numpy().tolist()) == sorted(numbers.to_numpy().tolist())


def test_a_real_corpus(db, corpora):
    with Workbench(db) as bench:
        bench.load(sorted((corpora / "gum" / "dev").iterdir())[:1], corpus="gum")
    assert assert_is_right(db)[None] > 100


def test_columns_and_corpora_come_and_go(bench, db, gold_run, story):
    tables = ("document", "sentence", "word", "markable")
    names = ("run", "corpus", "place", "size", "previous_id", "first_sentence_id")
    for change in ("ADD {} integer", "DROP COLUMN {}"):
        changes = [f"ALTER TABLE {table} {change.format(n)}" for table in tables for n in names]
        bench.sql(";".join(changes), write=True)
        assert assert_is_right(db).keys() == {None, "right"}
    bench.drop(corpus="dev")
    assert assert_is_right(db) == {None: 6}


def test_a_stale_run_is_warned_of(sucre, db, gold_run):
    query = "sql 'SELECT count(*) FROM Mention_Text' --db"
    assert not sucre(query, db).err
    execute(db, "DELETE FROM markable WHERE id = 1")
    assert "Run 'right' is stale" in sucre(query, db).err


def test_postgresql_filters_before_it_numbers(sucre, postgres_url):
    sucre.ok("load --corpus dev", DEMO_FOLDER / "dev.conllu", "--db", postgres_url)
    for column in ("corpus", "document", "run"):
        query = f"EXPLAIN SELECT * FROM mention_text WHERE {column} = 'wanted'"
        plan = "".join(row["QUERY PLAN"] for row in execute(postgres_url, query))
        above, _, below = plan.rpartition("WindowAgg")
        assert "wanted" in below and "wanted" not in above


def test_sqlite_joins_the_view_to_itself_by_an_index(tmp_path):
    db = str(tmp_path / "test.db")
    with closing(Database(db)) as database:
        database.create()
    query = """EXPLAIN QUERY PLAN SELECT a.text, b.text FROM mention_text a
               JOIN mention_text b ON b.markable_id = a.markable_id
               WHERE a.run = 'r' AND b.run IS NULL AND b.corpus = 'c'"""
    steps = [row["detail"] for row in execute(db, query) if row["parent"] == 0]
    assert any("AUTOMATIC" in step and "id=?" in step for step in steps)


@pytest.fixture(params=["0001", "0002"])
def old(request, db, tmp_path, monkeypatch):
    """The address of a released database, at each earlier revision."""
    monkeypatch.chdir(tmp_path)
    return restored_at(db, request.param)


def test_a_released_database_gains_the_view_and_loses_nothing(old):
    columns = workspace.columns(old)
    before = contents(old, columns)
    runs = assert_is_right(old)
    assert runs["tree"] and runs["detector"] and not runs["unfinished"]
    assert contents(old, columns) == before


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_the_users_own_mention_text_keeps_its_name(kind, old, sucre):
    execute(old, f"CREATE {kind} Mention_Text AS SELECT 'mine' AS note")
    execute(old, "CREATE INDEX mention_text_2 ON word (lemma)")
    code, out, err = sucre("sql --csv 'SELECT * FROM mention_text' --db", old)
    assert (code, out) == (0, "note\nmine\n") and "view is named mention_text_3" in err
    assert assert_is_right(old, "mention_text_3")["tree"]


def test_a_database_that_cannot_be_upgraded_is_read(old, sucre, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(sqlite, "is_writable", lambda _: False)
        patched.setattr(Database, "_may_upgrade", lambda *_: False)
        scores = sucre.ok("score --run tree --db", old)
        assert sucre.rows("SELECT name FROM run WHERE name = :n", "--param=n=tree", "--db", old)
        assert "older release" in sucre.refusal("sql 'SELECT * FROM mention_text' --db", old)
    assert "mention_text" not in workspace.columns(old)
    assert sucre.ok("score --run tree --db", old) == scores


def test_writing_does_not_wait_for_the_view(old, monkeypatch):
    """On PostgreSQL a role may have the right to write, but not to upgrade."""
    monkeypatch.setattr(Database, "_may_upgrade", lambda *_: False)
    with Workbench(old) as bench:
        if "last_id" in workspace.columns(old):
            bench.drop(run="tree")
            assert "tree" not in bench.runs()["name"].tolist()
        else:
            with pytest.raises(SucreError, match="older release"):
                bench.drop(run="tree")
