import pytest

from sucre import SucreError
from sucre.db.ids import MAX_ID
from sucre.resources import DEMO_FOLDER
from tests.released.workspace import execute

TABLES = ("corpus", "document", "paragraph", "sentence", "word", "markable", "run", "link")


def load_and_link(bench, rows):
    bench.load(DEMO_FOLDER / "dev.conllu", corpus="dev", replace=True)
    bench.links(corpus="dev", purpose="train", run="links")
    return {(table, *row) for table in TABLES for row in rows(f"SELECT id FROM {table}")}


@pytest.mark.parametrize("dropped_by", ["--replace", "drop", "another program"])
def test_no_id_is_given_twice(bench, db, rows, dropped_by):
    old, chains = load_and_link(bench, rows), rows("SELECT markables FROM chain_text ORDER BY 1")
    if dropped_by == "drop":
        bench.drop(corpus="dev")
    elif dropped_by == "another program":
        for table in reversed(TABLES):
            execute(db, f"DELETE FROM {table}")
    new = load_and_link(bench, rows)
    assert len(new) == len(old) and not new & old
    assert rows("SELECT markables FROM chain_text ORDER BY 1") == chains


def test_an_old_file_of_features_is_refused_after_a_new_load(bench, tmp_path):
    (tmp_path / "old.csv").write_text("word_id,mine\n1,7\n")
    bench.load(DEMO_FOLDER / "train.conllu", corpus="dev", replace=True)
    with pytest.raises(SucreError, match="no word with id 1"):
        bench.import_features(tmp_path / "old.csv")


def test_the_last_id_is_a_stated_limit(bench):
    bench.sql(f"UPDATE last_id SET link = {MAX_ID - 5}", write=True)
    with pytest.raises(SucreError, match=r"link has used up.*`UPDATE last_id SET link = 0`"):
        bench.links(corpus="dev", purpose="train", run="links")
    bench.sql("UPDATE last_id SET link = 0", write=True)
    bench.links(corpus="dev", purpose="train", run="links")
