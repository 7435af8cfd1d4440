from pathlib import Path

import pytest

from sucre.resources import DEMO_FOLDER

MAXENT = "--features soon --classifier maxent"


@pytest.fixture
def decode(sucre, workspace):
    def links(options="", model="demo.sucre"):
        sucre.ok(f"decode --corpus demo-dev --run new --replace {options} --model", model)
        return sucre.links("new")

    return links


def test_the_threshold_changes_without_retraining(decode):
    everything = decode("--threshold 0")
    middle = sorted(confidence for _, confidence in everything.values())[len(everything) // 2]
    expected = {link: value for link, value in everything.items() if value[1] >= middle}
    assert decode(f"--threshold {middle!r}") == expected != everything


def test_all_links_adds_the_rejected_ones(decode, trained):
    chosen, everything = decode(model=trained(MAXENT)), decode("--all-links", trained(MAXENT))
    assert {link: value for link, value in everything.items() if value[0]} == chosen
    assert len(everything) > len(chosen) > 0
    for (first, second), (_, confidence) in chosen.items():
        rivals = [(value[1], link[0]) for link, value in everything.items() if link[1] == second]
        assert max(rivals) == (confidence, first)


def test_unpruned_decoding_scores_every_candidate(sucre, decode):
    sucre.ok("links --corpus demo-dev --for decode --run candidates")
    pruned, unpruned = decode("--all-links"), decode("--all-links --no-prune")
    assert pruned.keys() < unpruned.keys() == sucre.links("candidates").keys()


def test_window_and_admit(decode, trained):
    near = decode("--all-links --window 2", trained(MAXENT))
    assert {second - first for first, second in near} == {1, 2}
    wider = decode("--all-links --window 2 --admit 'm1h.lemma == m2h.lemma'", trained(MAXENT))
    assert near.items() - wider.items() <= {item for item in near.items() if item[1][0]}
    assert near.keys() < wider.keys()


@pytest.mark.parametrize("classifier", ["maxent", "ranker --param rounds=30"])
@pytest.mark.parametrize("mode", ["noun", "pronoun"])
def test_a_mode_trains_resolves_and_scores_its_own_kind(mode, classifier, sucre, decode, trained):
    query = "SELECT m.id FROM markable m JOIN word w ON w.id = head_word_id WHERE w.pos = 'PRON'"
    pronouns = {int(row[0]) for row in sucre.rows(query)}
    model = trained(f"--features soon --classifier {classifier} --mode {mode}")
    for each, option in ((model, ""), ("demo.sucre", f"--mode {mode}")):
        links = decode(f"--all-links {option}", each)
        kinds = {(first in pronouns, second in pronouns) for first, second in links}
        assert kinds == ({(False, False)} if mode == "noun" else {(False, True), (True, True)})
        assert f"{mode} mode" in sucre.ok("score --run new")


def test_a_model_decodes_in_another_database_without_its_feature_file(sucre, workspace, db):
    Path("mine.fdl").write_text('include "soon"\nhead: m1h.lemma\nrelation: m2h.deprel\n')
    sucre.ok("train --corpus demo-train --features mine.fdl --classifier maxent --out mine.sucre")
    Path("mine.fdl").unlink()
    sucre.ok("load --corpus demo-dev --language en", DEMO_FOLDER / "dev.conllu", "--db", db)
    query = "SELECT antecedent, anaphor, confidence FROM link_text WHERE run = 'mine'"
    results = []
    for address in ("sucre.db", db):
        sucre.ok("decode --corpus demo-dev --model mine.sucre --run mine --db", address)
        results.append(sorted(sucre.rows(query, "--db", address)))
    assert results[0] == results[1] != []


def test_decoding_reads_the_database_as_it_is_now_but_never_the_gold_entities(sucre, decode):
    before = decode("--all-links")
    sucre.ok("sql --write", "UPDATE markable SET entity = NULL")
    assert decode("--all-links") == before
    sucre.ok("sql --write", "UPDATE word SET lemma = 'same', number = NULL")
    assert decode("--all-links") != before


def test_the_english_features_keep_men_and_women_apart(sucre, decode):
    query = """SELECT m.id, w.natural_gender FROM markable m JOIN word w ON w.id = head_word_id
        WHERE w.natural_gender IN ('masculine', 'feminine')"""
    sexes, roots = {int(markable): sex for markable, sex in sucre.rows(query)}, {}
    for first, second in sorted(decode("--threshold 0"), key=lambda link: link[1]):
        roots[second] = roots.get(first, first)
    entities = {(roots.get(markable, markable), sex) for markable, sex in sexes.items()}
    assert len({entity for entity, _ in entities}) == len(entities)
