"""The views `characters` and `quotations`, against the formats of the same names."""

import json

import pytest

from sucre.db import runs
from sucre.db.database import Database
from tests.db.revisions import restored_at
from tests.formats.characters.stories import table
from tests.released.workspace import execute
from tests.spacy_pipeline import needs_spacy

COLUMNS = {
    "characters": ("document", "entity", "name", "names", "gender", "mentions", "quotations"),
    "quotations": (
        *("document", "turn", "start", "end", "speaker", "addressee"),
        *("speaker_entity", "addressee_entity", "confidence", "text"),
    ),
}
IN_VIEW = {"start": "begin_char", "end": "end_char"}

STORY = """Clara Reed met Mr. Hale at the station in Leeds. He was late.

“I have _waited_ an hour, Mr. Hale,” said Clara, “and I am so cold that I can hardly feel my
hands.”

“I am sorry,” said Mr. Hale. “You must take my coat.”
"""
CHAT = "Ann: I lost my key.\nAgent: @ann I will send you one.\nAnn: Thanks 😀 a lot.\n"
TALK = {
    "doc_key": "talk",
    "sentences": [["I", "came", "."], ["Good", "."], ["I", "sat", "."], ["Fine", "."]],
    "speakers": ["Ann", "Bob", "Ann", "BOB"],
    "clusters": [[[0, 0], [5, 5]]],
}
RULES = "certify same: m1h.lemma == m2h.lemma\n"


def viewed(sucre, db, view, run="r", name=None):
    text = sucre.ok("sql --csv", f"SELECT * FROM {name or view} WHERE run = '{run}'", "--db", db)
    rows = table(text, *(IN_VIEW.get(column, column) for column in COLUMNS[view]))
    return sorted(rows)


def exported(sucre, db, format, run="r", corpus="c"):
    text = sucre.ok(f"export --corpus {corpus} --run {run} --format {format} --db", db)
    return sorted(table(text, *COLUMNS[format]))


@pytest.fixture
def decode(sucre, db, tmp_path, monkeypatch):
    """Decodes a corpus with speakers, by a rule."""
    monkeypatch.chdir(tmp_path)
    lines = (json.dumps(TALK | {"doc_key": name}) for name in ("talk", "again"))
    (tmp_path / "talk.jsonl").write_text("\n".join(lines))
    (tmp_path / "same.fdl").write_text(RULES)
    sucre.ok("load talk.jsonl --corpus c --language en --db", db)
    execute(db, "UPDATE sentence SET addressee = 'Bob, Cy' WHERE id IN (1, 5)")
    return lambda options="": sucre.ok(
        f"decode --corpus c --run r --rules same.fdl --markables gold {options} --db", db
    )


@needs_spacy
def test_a_loaded_text_gives_what_resolve_does(sucre, db, tmp_path):
    files = [tmp_path / "story.txt", tmp_path / "chat.txt"]
    for file, text in zip(files, (STORY, CHAT), strict=True):
        file.write_text(text, encoding="utf-8")
    sucre.ok("load --corpus c --language en --format text", *files, "--db", db)
    sucre.ok("decode --corpus c --run r --model en --db", db)
    for name, columns in COLUMNS.items():
        resolved = sorted(table(sucre.ok("resolve --format", name, *files), *columns))
        assert resolved == exported(sucre, db, name) == viewed(sucre, db, name)
    assert [row[4] for row in resolved] == [
        *("Ann", "Agent", "Ann", "Clara Reed", "Clara Reed", "Mr. Hale", "Mr. Hale")
    ]


@pytest.mark.parametrize("options", ["", "--jobs 2"])
def test_labelled_speakers_with_and_without_markables(options, sucre, db, decode):
    decode(options)
    assert viewed(sucre, db, "characters")[2:] == [
        ("talk", "", "Bob", "Bob", "", "0", "2"),
        ("talk", "1", "Ann", "Ann", "", "2", "2"),
    ]
    assert viewed(sucre, db, "quotations")[4:6] == [
        ("talk", "1", "", "", "Ann", "Bob, Cy", "1", "", "1.0", "I came ."),
        ("talk", "2", "", "", "Bob", "Ann", "", "1", "1.0", "Good ."),
    ]
    assert all(viewed(sucre, db, name) == exported(sucre, db, name) for name in COLUMNS)


def test_rows_come_and_go_with_their_run(sucre, db, decode):
    def stored():
        tables = "run_character", "run_quotation"
        return [execute(db, f"SELECT count(*) AS n FROM {each}")[0]["n"] for each in tables]

    decode()
    decode("--replace")
    sucre.ok("links --corpus c --run links --for train --db", db)
    assert stored() == [4, 8]
    sucre.ok("drop --run r --db", db)
    assert stored() == [0, 0]
    decode()
    sucre.ok("drop --corpus c --db", db)
    assert stored() == [0, 0]


def test_an_unfinished_run_is_hidden_and_resumes(sucre, db, decode, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(runs, "finish_run", interrupt)
        assert sucre("decode --corpus c --run r --rules same.fdl --markables gold --db", db).code
    assert not any(viewed(sucre, db, name) for name in COLUMNS)
    decode()
    assert [len(viewed(sucre, db, name)) for name in COLUMNS] == [4, 8]


def test_the_counts_follow_an_edited_run_and_a_stale_one_is_warned_of(sucre, db, decode):
    decode()
    execute(db, "DELETE FROM markable WHERE id = (SELECT max(id) FROM markable)")
    assert ("again", "1", "Ann", "Ann", "", "1", "2") in viewed(sucre, db, "characters")
    for name in COLUMNS:
        assert viewed(sucre, db, name) == exported(sucre, db, name)
        assert "is stale" in sucre(f"sql 'SELECT * FROM {name}' --db", db).err


def test_the_views_are_not_joined_pair_by_pair(sucre, db, decode):
    decode()
    join = """
        SELECT q.quotation_number FROM characters c JOIN quotations q
        ON q.run = c.run AND q.document = c.document AND q.speaker = c.name
        WHERE c.run = 'r' AND c.name = 'Bob' ORDER BY 1"""
    assert sucre.rows(join, "--db", db) == [("2",), ("2",), ("4",), ("4",)]
    if db.startswith("postgresql"):
        known = "SELECT reltuples FROM pg_class WHERE relname IN ('run', 'run_quotation')"
        assert sorted(row["reltuples"] for row in execute(db, known)) == [1, 8]
    else:
        plan = execute(db, f"EXPLAIN QUERY PLAN {join}")
        assert any("AUTOMATIC" in row["detail"] for row in plan)


def test_an_empty_view_says_why(sucre, db, decode):
    assert "sucre decode" in sucre("sql 'SELECT * FROM characters' --db", db).err
    decode()
    assert not sucre("sql 'SELECT * FROM characters' --db", db).err


def test_a_column_named_text_is_not_the_running_text(sucre, db, decode, tmp_path):
    execute(db, "ALTER TABLE document ADD text TEXT DEFAULT 'mine'")
    execute(db, "UPDATE word SET begin_char = 0, end_char = 1")
    decode()
    assert viewed(sucre, db, "quotations")[0][-1] == "I came ."


@pytest.fixture
def old(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "same.fdl").write_text(RULES)
    return restored_at(db, "0004")


def test_an_earlier_run_is_exported_before_and_after_the_upgrade(old, sucre, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(Database, "_may_upgrade", lambda *_: False)
        before = [exported(sucre, old, name, "tree", "dev") for name in COLUMNS]
        assert "older release" in sucre.refusal("sql 'SELECT * FROM quotations' --db", old)
        sucre.ok("decode --corpus dev --run r --rules same.fdl --db", old)
    assert all(before) and before == [exported(sucre, old, n, "tree", "dev") for n in COLUMNS]
    assert "earlier release: " in sucre("sql 'SELECT * FROM quotations' --db", old).err
    assert not viewed(sucre, old, "quotations")
    sucre.ok("decode --corpus dev --run r --rules same.fdl --replace --db", old)
    assert all(viewed(sucre, old, n) == exported(sucre, old, n, "r", "dev") != [] for n in COLUMNS)


@pytest.mark.parametrize("name", COLUMNS)
def test_the_users_own_table_keeps_its_name(name, old, sucre):
    execute(old, f"CREATE TABLE {name.title()} AS SELECT 'mine' AS note")
    code, out, err = sucre(f"sql --csv 'SELECT * FROM {name}' --db", old)
    assert (code, out) == (0, "note\nmine\n")
    assert err == f"The database has a {name} of its own, so SUCRE's view is named {name}_2.\n"
    sucre.ok("decode --corpus dev --run r --rules same.fdl --db", old)
    assert viewed(sucre, old, name, name=f"{name}_2") == exported(sucre, old, name, "r", "dev")
