import errno
import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.tables.folder import write_table_folder
from sucre.jobs.export import export as export_job
from sucre.jobs.load import load as load_job

DATA = Path(__file__).parent / "data"
SAMPLES = ("story.conllu", "story.conll", "story.semeval", "story.jsonl", "tables")


@pytest.fixture
def database(db):
    database = Database(db)
    yield database
    database.close()


def load(database, *paths, name="c", **options):
    load_job(database, paths, name, "en", ReadOptions(**options), True, Progress())


def export(database, format, out, name="c"):
    export_job(database, name, None, format, out, Progress())
    return out


def test_files_return_as_they_were(database, tmp_path):
    for name, format, setting in [
        ("story.semeval", "semeval", "gold"),
        ("story.semeval", "semeval", "regular"),
        ("story.jsonl", "jsonlines", "gold"),
    ]:
        load(database, DATA / name, setting=setting)
        assert export(database, format, tmp_path / name).read_bytes() == (DATA / name).read_bytes()


def test_tables_return_with_their_own_columns(database, tmp_path):
    def contents(folder):
        return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}

    load(database, *sorted((DATA / "tables").iterdir()))
    first = contents(export(database, "tables", tmp_path / "first"))
    load(database, tmp_path / "first")
    assert contents(export(database, "tables", tmp_path / "second")) == first
    assert first["word.tsv"].endswith("\t8.5\tfalse\n")
    assert "\t'=A1\t" in first["word.tsv"]
    assert "\t1\t4\t0\t100\tgender\n" in first["link.tsv"]


def test_tables_keep_the_features_of_every_level(sucre, db, tmp_path):
    def run(command, *arguments):
        return sucre.ok(command, *arguments, "--db", db)

    def column(table, name, corpus):
        owner = "t.id" if table == "document" else "t.document_id"
        query = (
            f"SELECT t.{name} FROM {table} t JOIN document d ON d.id = {owner} "
            f"JOIN corpus c ON c.id = d.corpus_id WHERE c.name = '{corpus}' ORDER BY t.id"
        )
        return run("sql --csv", query)

    run("load --corpus before --language en", DATA / "story.conllu")
    run("sql --write", "ALTER TABLE sentence ADD loud BOOLEAN")
    run("sql --write", "ALTER TABLE paragraph ADD pitch FLOAT")
    run("sql --write", "ALTER TABLE document ADD year FLOAT")
    changes = [
        ("document", "year", "1843"),
        ("word", "he_likelihood", "0.25"),
        ("sentence", "loud", "id = 2"),
        ("sentence", "name", "'s' || id"),
        ("sentence", "type", "'compound'"),
        ("paragraph", "pitch", "id + 0.5"),
        ("paragraph", "name", "'p' || id"),
        ("document", "annotation", "'penn-trees'"),
    ]
    for table, name, value in changes:
        run("sql --write", f"UPDATE {table} SET {name} = {value}")
    run("export --corpus before --format tables --out", tmp_path / "out")
    run("load --corpus after --language en", tmp_path / "out")
    for table, name, _ in changes:
        assert column(table, name, "after") == column(table, name, "before"), name


@pytest.mark.parametrize("exists", [False, True])
def test_tables_are_all_written_or_none(read, sample, tmp_path, monkeypatch, exists):
    def contents():
        return {path: path.is_dir() or path.read_bytes() for path in tmp_path.rglob("*")}

    def replace(path, target):
        if next(calls) == failing:
            raise OSError(errno.EIO, "Input/output error")
        return real_replace(path, target)

    if exists:
        shutil.copytree(DATA / "tables", tmp_path / "out")
    before, real_replace = contents(), Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    for failing in range(9 if exists else 6):  # noqa: B007
        calls = count()
        with pytest.raises(SucreError, match="Input/output error"):
            write_table_folder(read(sample("story.conllu")), {}, tmp_path / "out")
        assert contents() == before
    failing = None
    write_table_folder(read(sample("story.conllu")), {}, tmp_path / "out")
    assert {path.stem for path in contents()} == {"out", "word", "markable", "link"}


def test_failures_leave_nothing_behind(database, tmp_path):
    with pytest.raises(SucreError, match="two documents"):
        load(database, DATA / "tables", DATA / "story.jsonl")
    with database.read() as connection:
        assert not any(find_user_columns(connection).values())
    with pytest.raises(SucreError):
        export(database, "tables", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    folder = shutil.copytree(DATA / "tables", tmp_path / "old")
    with pytest.raises(SucreError):
        export(database, "tables", folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        path.name: path.read_bytes() for path in (DATA / "tables").iterdir()
    }


@pytest.mark.parametrize("name", SAMPLES)
def test_any_document_exports_to_any_format(entities, tmp_path, name):
    def summary(path):
        return [
            (each.name, each.words["string"].tolist(), list(filter(None, whole(each))))
            for each in read_documents([path], ReadOptions(), pytest.fail)
        ]

    def whole(document):
        return sorted([spans for spans in each if len(spans) == 1] for each in entities(document))

    database = Database(str(tmp_path / "test.db"))
    load(database, DATA / name)
    for format in ("conllu", "conll2012", "semeval", "jsonlines", "tables"):
        assert summary(export(database, format, tmp_path / format)) == summary(DATA / name), format
    database.close()


def test_score_takes_the_predicted_clusters_of_a_response(sucre):
    story = DATA / "story.jsonl"
    assert json.loads(sucre.ok("score --json", story, story))["muc"]["f1"] == 0
