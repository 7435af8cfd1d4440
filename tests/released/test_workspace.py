"""A user's models and databases work after an upgrade as they did before it."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

from sucre import Workbench
from tests.released import results, workspace
from tests.spacy_pipeline import NAME, needs_spacy


@pytest.fixture
def frozen(release):
    return workspace.read_results(release)


@pytest.fixture
def old(release, db):
    """A workbench on the release's database of each kind."""
    workspace.restore(db)
    with Workbench(db) as bench:
        yield bench


def assert_same(then, now):
    assert then
    assert list(results.differences(then, now))[:20] == []


def assert_reads_the_same(then, read, bench):
    assert_same(then, {name: read(bench, name) for name in then})


def assert_decides_the_same(frozen, runs, sucre, db):
    for run in runs:
        sucre.ok(frozen["commands"][run], "--run", f"new-{run}", "--db", db)
    with Workbench(db) as bench:
        now = {run: results.decisions(bench, f"new-{run}") for run in runs}
    assert_same({run: frozen["decisions"][run] for run in runs}, now)


def contents(db, columns):
    tables = {}
    for table, names in columns.items():
        listed = ", ".join(f'"{name}"' for name in names)
        tables[table] = workspace.execute(db, f"SELECT {listed} FROM {table} ORDER BY {listed}")
    for row in tables["run"]:
        row["options"] = json.loads(row["options"])
    return tables


def test_an_old_database_opens_whole(release, db):
    workspace.restore(db)
    columns = workspace.columns(db)
    before = contents(db, columns)
    Workbench(db).close()
    assert before["word"] and before["sentence_vector"] and before["link_feature"]
    assert_same(before, contents(db, columns))


def test_an_upgraded_database_guards_its_runs_and_ids(release, db):
    workspace.restore(db)
    workspace.execute(db, "CREATE VIEW mine AS SELECT text FROM markable_text")
    [old] = workspace.execute(db, "SELECT max(id) AS id, count(*) AS size FROM markable")
    with Workbench(db) as bench:
        assert len(bench.sql("SELECT * FROM mine")) == old["size"]
        assert not bench.runs()["stale"].any()
        bench.sql("DELETE FROM markable WHERE source = 'gold'", write=True)
        stale = bench.runs().set_index("name")["stale"]
        assert stale["tree"] and stale["unfinished"] and not stale["detector"]
        bench.sql("DELETE FROM corpus", write=True)
        bench.load("dev.conllu", corpus="dev")
        assert bench.sql("SELECT min(id) AS id FROM markable")["id"][0] == old["id"] + 1


def test_a_failed_upgrade_changes_nothing_and_can_be_mended(release, db, sucre):
    workspace.restore(db)
    workspace.execute(db, "ALTER TABLE run ADD replaces INTEGER")
    before = workspace.columns(db)
    code, scores, err = sucre("score --run tree --db", db)
    assert code == 0 and "Cannot upgrade" in err and "replaces" in err
    assert workspace.columns(db) == before
    sucre.ok("sql --write 'ALTER TABLE run RENAME replaces TO mine' --db", db)
    assert sucre("score --run tree --db", db) == (0, scores, "")


def test_old_runs_have_the_same_chains_scores_and_errors(old, frozen):
    assert_reads_the_same(frozen["decisions"], results.decisions, old)
    assert_reads_the_same(frozen["evaluation"], results.evaluation, old)


def test_old_runs_are_explained_with_the_same_reasons(old, frozen):
    assert_reads_the_same(frozen["explanation"], results.explanation, old)


def test_an_old_run_of_shipped_rules_keeps_its_reasons_while_they_decide_alike(frozen):
    # The run knows its rules by a digest of their text, which even a reworded comment changes.
    then = frozen["shipped rules"]
    workspace.restore("sucre.db")
    with Workbench() as bench:
        bench.decode(corpus="dev", rules="rules-en", run="new")
        if any(results.differences(then["links"], results.decisions(bench, "new")["links"])):
            pytest.skip("the shipped rules decide otherwise now")
        assert_same(then["explanation"], results.explanation(bench, "shipped-rules"))


def test_old_runs_measure_the_same_in_the_testbed(old, frozen):
    assert_reads_the_same(frozen["stages"], results.stages, old)


def test_old_models_and_rules_decode_an_old_database_as_they_did(frozen, db, sucre):
    workspace.restore(db)
    assert_decides_the_same(frozen, frozen["commands"], sucre, db)


def test_an_interrupted_run_resumes(frozen, db, sucre):
    workspace.restore(db)
    # A mark on the finished document's links shows that it is not decoded again.
    of_run = "run_id = (SELECT id FROM run WHERE name = 'unfinished')"
    workspace.execute(db, f"UPDATE link SET confidence = confidence + 10 WHERE {of_run}")
    sucre.ok(frozen["commands"]["detector"], "--run", "unfinished", "--db", db)
    marked = f"{of_run} AND confidence > 10"
    assert workspace.execute(db, f"SELECT id FROM link WHERE {marked}")
    workspace.execute(db, f"UPDATE link SET confidence = confidence - 10 WHERE {marked}")
    with Workbench(db) as bench:
        assert_same(frozen["decisions"]["detector"], results.decisions(bench, "unfinished"))


def test_a_fresh_load_gives_the_same_features_and_chains(frozen, db, sucre):
    for line in frozen["loading"]:
        sucre.ok(line, "--db", db)
    with Workbench(db) as bench:
        assert_same(frozen["feature_values"]["dev"], results.feature_values(bench, "dev"))
    # A file of scores names markables by id, and a fresh load need not give the same ids.
    lines = frozen["commands"].items()
    runs = [run for run, line in lines if "--corpus dev" in line and "--scores" not in line]
    assert_decides_the_same(frozen, runs, sucre, db)


def test_a_fresh_load_with_wordnet_gives_the_same_features_and_chains(frozen, sucre):
    nltk = pytest.importorskip("nltk", reason="the wordnet extra is not installed")
    if not any(any(Path(folder).glob("corpora/wordnet*")) for folder in nltk.data.path):
        pytest.skip("WordNet is not installed")
    with Workbench() as bench:
        bench.load(["dev.conllu", "story.conllu"], corpus="rich-dev", language="en")
        bench.annotate(corpus="rich-dev", wordnet=True)
        assert_same(frozen["feature_values"]["rich-dev"], results.feature_values(bench, "rich-dev"))
    assert_decides_the_same(frozen, ["wordnet", "rules"], sucre, "sucre.db")


def test_first_names_keep_their_genders_in_every_language(frozen):
    with Workbench() as bench:
        for code in frozen["names"]:
            bench.load("names.conllu", corpus=code, language=code)
        assert_reads_the_same(frozen["names"], results.names, bench)


@needs_spacy
def test_old_models_resolve_a_text_as_they_did(frozen):
    if version(NAME) != frozen["versions"][NAME]:
        pytest.skip(f"the text was parsed by {NAME} {frozen['versions'][NAME]}")
    # Not the resolved text, which leaves doubtful anaphors alone where that release did not.
    then = {model: {"chains": each["chains"]} for model, each in frozen["resolution"].items()}
    assert_same(then, {model: results.resolution(model) for model in then})


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"links": [["he", 0.50001]], "more": 1}, []),
        ({"links": [["he", 0.501]]}, ["/links/0/1 was 0.5, and is 0.501"]),
        ({"links": [["he", None]]}, ["/links/0/1 was 0.5, and is None"]),
        ({"links": [["she", 0.5]]}, ["/links/0/0 was 'he', and is 'she'"]),
        ({"links": []}, ["/links had 1 items, and has 0"]),
        ({}, ["/links is gone"]),
    ],
)
def test_a_change_to_a_result_is_noticed(now, expected):
    assert list(results.differences({"links": [["he", 0.5]]}, now)) == expected
