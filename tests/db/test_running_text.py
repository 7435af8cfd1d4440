"""The offsets of words and their text: stored, exported, read back, and on older databases."""

import json

import pytest

from sucre import Workbench
from sucre.db.database import Database
from tests.db.revisions import restored_at
from tests.released.workspace import columns, execute
from tests.spacy_pipeline import needs_spacy

TEXT = "AT&amp;T  rose.\r\n`it` 😀 It fell."
LINE = {
    "doc_key": "d",
    "sentences": [["AT&T", "rose", "."], ["It", "fell", "."]],
    "clusters": [[[0, 0], [3, 3]]],
    "speakers": [["Ann"] * 3, ["Bob"] * 3],
    "text": TEXT,
    "chains": [
        [{"start": 0, "end": 8, "text": "AT&amp;T"}, {"start": 24, "end": 26, "text": "It"}]
    ],
    "verbatim": [[17, 21]],
    "addressees": ["Bob", None],
    "word_offsets": [[0, 8], [10, 14], [14, 15], [24, 26], [27, 31], [31, 32]],
}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps(LINE), encoding="utf-8")
    return path


@pytest.fixture
def loaded(db, file):
    with Workbench(db) as bench:
        bench.load(file, corpus="c", language="en")
        yield bench


def exported(sucre, db):
    return json.loads(sucre.ok("export --corpus c --format jsonlines --db", db))


def offsets(bench, corpus):
    query = """
        SELECT begin_char, end_char FROM word w JOIN document d ON d.id = w.document_id
        JOIN corpus c ON c.id = d.corpus_id WHERE c.name = ? ORDER BY w.id"""
    return bench.sql(query, [corpus]).to_numpy().tolist()


def test_the_tables_hold_the_offsets_and_the_text(loaded, sucre, db):
    assert offsets(loaded, "c") == LINE["word_offsets"]
    assert loaded.sql("SELECT text FROM document_source")["text"].tolist() == [TEXT]
    assert "rose" not in loaded.sql("SELECT layout FROM document")["layout"][0]
    assert exported(sucre, db) == LINE
    loaded.drop(corpus="c")
    assert not len(loaded.sql("SELECT * FROM document_source"))


@pytest.mark.parametrize("format", ["conllu", "tables", "jsonlines"])
def test_offsets_and_speakers_are_read_back(format, loaded, tmp_path):
    loaded.export(corpus="c", format=format, out=tmp_path / "out")
    loaded.load(tmp_path / "out", corpus="again")
    assert offsets(loaded, "again") == LINE["word_offsets"]
    turns = loaded.sql(
        "SELECT speaker || '>' || coalesce(addressee, '') AS t FROM sentence ORDER BY id"
    )
    assert turns["t"].tolist() == ["Ann>Bob", "Bob>"] * 2


def test_an_edited_offset_replaces_the_files_token_range(loaded, sucre, db, tmp_path):
    loaded.export(corpus="c", out=tmp_path / "c.conllu")
    loaded.load(tmp_path / "c.conllu", corpus="c", replace=True)
    loaded.sql("UPDATE word SET begin_char = 9 WHERE string = 'rose'", write=True)
    out = sucre.ok("export --corpus c --db", db)
    assert "TokenRange=9:14" in out and "TokenRange=10:14" not in out


def test_an_edited_word_is_exported_and_the_old_text_is_not(loaded, sucre, db):
    loaded.sql("UPDATE word SET string = 'ACME' WHERE string = 'AT&T'", write=True)
    for format in ("jsonlines", "resolved"):
        code, out, err = sucre(f"export --corpus c --format {format} --db", db)
        assert code == 0 and "ACME" in out and "AT&" not in out and "no longer agree" in err


def test_a_text_that_is_edited_with_its_words_is_used(loaded, sucre, db):
    loaded.sql(
        """UPDATE word SET string = 'ACME_INC' WHERE string = 'AT&T';
        UPDATE document_source SET text = replace(text, 'AT&amp;T', 'ACME_INC')""",
        write=True,
    )
    assert exported(sucre, db)["text"] == TEXT.replace("AT&amp;T", "ACME_INC")


def test_the_users_document_column_is_not_the_text(loaded, sucre, db):
    execute(db, "ALTER TABLE document ADD text TEXT DEFAULT 'mine'")
    assert exported(sucre, db) == LINE
    execute(db, "DELETE FROM document_source")
    assert "text" not in exported(sucre, db)


def test_a_nul_in_the_text_keeps_its_place(db, file, sucre):
    file.write_text(json.dumps(LINE | {"text": TEXT.replace("😀", "\0")}))
    sucre.ok("load --corpus c", file, "--db", db)
    assert exported(sucre, db)["text"] == TEXT.replace("😀", "\ufffd")


@pytest.mark.parametrize("theirs", [{"word_offsets": [1, 2]}, {"text": "Something else"}])
def test_keys_that_do_not_fit_the_words_are_only_kept(theirs, db, file, sucre):
    file.write_text(json.dumps(LINE | theirs))
    sucre.ok("load --corpus c", file, "--db", db)
    assert not execute(db, "SELECT * FROM document_source")
    assert exported(sucre, db) == LINE | theirs


@pytest.mark.parametrize("engine", ["numpy", "sql"])
def test_features_read_offsets_and_slots_stay_the_users(engine, loaded, bench, db, tmp_path):
    execute(db, "ALTER TABLE word ADD mine INTEGER DEFAULT 7")
    features = tmp_path / "f.fdl"
    features.write_text("word size: w.end_char - w.begin_char\nword slot: w.f10\n")
    values = loaded.extract(features, corpus="c", level="word", engine=engine)
    assert values["size"].tolist() == [8, 4, 1, 2, 4, 1] and set(values["slot"]) == {7}
    assert bench.extract(features, corpus="dev", level="word", engine=engine)["size"].isna().all()


def test_a_feature_of_the_same_name_can_still_be_stored(bench, tmp_path):
    (tmp_path / "f.fdl").write_text("word begin_char: 3\n")
    bench.store_features(tmp_path / "f.fdl", corpus="dev")
    assert set(bench.sql("SELECT begin_char FROM word")["begin_char"]) == {3}


@needs_spacy
def test_annotation_keeps_them(loaded, sucre, db):
    loaded.annotate(corpus="c")
    assert exported(sucre, db) == LINE


@pytest.mark.parametrize("revision", ["0001", "0002", "0003", "0004"])
def test_an_older_database_works_without_them(revision, db, file, sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    restored_at(db, revision)
    monkeypatch.setattr(Database, "_may_upgrade", lambda *_: False)
    assert sucre.ok("export --corpus dev --format resolved --db", db)
    if revision > "0001":
        code, _, err = sucre("load --corpus c", file, "--db", db)
        assert code == 0 and "offsets are not stored" in err
        assert "word_offsets" not in exported(sucre, db)


def test_the_users_own_column_stays_theirs(db, sucre, tmp_path, monkeypatch, file):
    monkeypatch.chdir(tmp_path)
    restored_at(db, "0004")
    slot = 10 + len(columns(db)["word"]) - list(columns(db)["word"]).index("other_columns") - 1
    for name in ("begin_char", "end_char"):
        execute(db, f"ALTER TABLE word ADD {name} TEXT DEFAULT 'mine'")
    code, out, err = sucre("export --corpus dev --db", db)
    assert code == 0 and "TokenRange" not in out and "rename yours" in err
    (tmp_path / "f.fdl").write_text(f"word slot: w.f{slot}\n")
    with Workbench(db) as bench:
        bench.load(file, corpus="c")
        assert set(bench.extract("f.fdl", corpus="c", level="word")["slot"]) == {"mine"}
