"""A run keeps its meaning, or is marked stale. Edits come from outside SUCRE, as a user's may."""

import pytest

from sucre import SucreError
from sucre.resources import DEMO_FOLDER
from tests.released.workspace import execute

GOLD = "id = 1"
DETECTED = "id = (SELECT min(id) FROM markable WHERE run_id IS NOT NULL)"
NEW = "INSERT INTO markable (id, document_id, begin_word_id, end_word_id, head_word_id)"


@pytest.fixture
def runs(bench, db, gold_run):
    """Runs of each kind on `dev`, and an unfinished one of another corpus."""
    bench.decode(corpus="dev", run="detected", rules="rules-universal", markables="detected")
    bench.load(DEMO_FOLDER / "dev.conllu", corpus="other")
    for corpus, run in (("dev", "links"), ("dev", "unfinished"), ("other", "other")):
        bench.links(corpus=corpus, purpose="train", run=run)
    execute(db, "UPDATE run SET finished = FALSE WHERE name IN ('unfinished', 'other')")


def stale(bench):
    return set(bench.runs().query("stale")["name"])


def test_each_edit_marks_the_runs_that_it_concerns(bench, db, runs):
    on_gold, unfinished = {"right", "links", "unfinished"}, {"unfinished"}
    edits = {
        f"UPDATE markable SET end_word_id = end_word_id + 1 WHERE {GOLD}": on_gold,
        f"UPDATE markable SET end_word_id = end_word_id WHERE {GOLD}": unfinished,
        f"UPDATE markable SET head_word_id = 2 WHERE {GOLD}": unfinished,
        f"UPDATE markable SET entity = 'new' WHERE {GOLD}": {"links", "unfinished"},
        "INSERT INTO markable_part VALUES (1, 1, 1), (1, 3, 3)": on_gold,
        "DELETE FROM markable_part WHERE markable_id = 1": on_gold,
        f"{NEW} VALUES (9999, 1, 3, 3, 3)": on_gold,
        "INSERT INTO link_feature VALUES (1, 2)": unfinished,
        f"DELETE FROM markable WHERE {GOLD}": on_gold,
        f"UPDATE markable SET alias = 'x' WHERE {DETECTED}": set(),
        f"UPDATE markable SET end_word_id = end_word_id + 1 WHERE {DETECTED}": {"detected"},
        f"DELETE FROM markable WHERE {DETECTED}": {"detected"},
        "UPDATE word SET gender = 'feminine' WHERE id = 1": unfinished,
        "UPDATE word SET gender = 'feminine' WHERE id = 0": set(),
        "UPDATE sentence SET speaker = 'Ann' WHERE id = 1": unfinished,
        "UPDATE document SET genre = 'news' WHERE id = 1": unfinished,
        "UPDATE corpus SET language = 'de' WHERE name = 'dev'": unfinished,
        "UPDATE corpus SET name = 'renamed' WHERE name = 'dev'": set(),
        "UPDATE document SET corpus_id = 2 WHERE id = 2": {*on_gold, "detected", "other"},
        "DELETE FROM document WHERE id = 1": {*on_gold, "detected"},
    }
    marked = {}
    for edit in edits:
        execute(db, edit)
        marked[edit] = stale(bench)
        execute(db, "UPDATE run SET stale = NULL")
    assert marked == edits


def test_work_on_other_runs_and_corpora_marks_none(bench, runs):
    bench.decode(
        corpus="dev", run="detected", rules="rules-universal", markables="detected", replace=True
    )
    bench.drop(run="detected")
    bench.load(DEMO_FOLDER / "dev.conllu", corpus="third")
    bench.drop(corpus="third")
    assert not stale(bench)


def test_resuming_after_a_change_is_refused(bench, runs):
    bench.sql("UPDATE word SET gender = 'feminine' WHERE id = 1", write=True)
    with pytest.raises(SucreError, match=r"cannot be resumed.*corpus changed.*--replace"):
        bench.links(corpus="dev", purpose="train", run="unfinished")
    bench.links(corpus="dev", purpose="train", run="unfinished", replace=True)
    assert not stale(bench)


@pytest.mark.parametrize(
    "command",
    [
        "score --run demo",
        "score --run demo --json",
        "chains --run demo",
        "export --corpus demo-dev --run demo",
        "errors --run demo",
        "explain --run demo --document kite --text she --occurrence 1",
        "compare demo fresh",
        "compare fresh demo",
        "testbed --run demo",
        "report --run demo --no-testbed",
        "report --run fresh --against demo --no-testbed",
        "sql 'SELECT count(*) FROM link_text'",
    ],
)
def test_a_stale_run_is_called_so_wherever_it_is_used(command, sucre, workspace):
    warning = "Run 'demo' is stale: its markables were edited"
    linked = "SELECT min(first_markable_id) FROM link"
    assert warning in sucre("sql --write", f"DELETE FROM markable WHERE id = ({linked})").err
    sucre.ok("decode --corpus demo-dev --rules rules-universal --run fresh")
    code, _, err = sucre(command)
    assert (code, err.count(warning), err.count("is stale")) == (0, 1, 1)
