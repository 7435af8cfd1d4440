import json
import shutil
from pathlib import Path

import pytest

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.formats.registry import ReadOptions, read_documents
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
