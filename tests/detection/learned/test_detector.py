"""The learned detector, from training to a stored run."""

import json

import numpy as np

from sucre.corpus.document import Markable, markable_table
from sucre.corpus.table import Table
from sucre.detection.learned.detector import choose
from sucre.detection.learned.training import gold_rows

DETECTED = "--markables detected --features soon --classifier tree"


def detection(sucre, *options):
    sucre.ok("decode --corpus demo-dev --run new --replace", *options)
    return json.loads(sucre.ok("score --run new --json"))["md"]["f1"]


def test_it_follows_the_corpus_where_the_rules_cannot(sucre, workspace):
    possessives = "SELECT id FROM word WHERE type = 'possessive'"
    sucre.ok("drop --run demo")
    sucre.ok("sql --write", f"DELETE FROM markable WHERE head_word_id IN ({possessives})")
    sucre.ok(f"train --corpus demo-train {DETECTED} --out own.sucre")
    ruled = detection(sucre, "--model", "own.sucre", "--detector", "dependencies")
    assert detection(sucre, "--model", "own.sucre") > ruled


def test_it_reads_no_gold_markable(sucre, workspace, trained):
    query = "SELECT antecedent, anaphor, confidence FROM link_text WHERE run = 'new'"
    detection(sucre, "--model", trained(DETECTED))
    before = sorted(sucre.rows(query))
    sucre.ok("drop --run demo")
    sucre.ok("sql --write", "DELETE FROM markable WHERE source = 'gold'")
    sucre.ok("decode --corpus demo-dev --run new --replace --model", trained(DETECTED))
    assert sorted(sucre.rows(query)) == before != []


def test_a_model_without_singletons_writes_none(sucre, workspace, trained):
    detection(sucre, "--model", trained(DETECTED))
    assert sucre.ok("chains --run new --singletons") != sucre.ok("chains --run new")
    detection(sucre, "--model", trained(f"{DETECTED} --no-singletons"))
    assert sucre.ok("chains --run new --singletons") == sucre.ok("chains --run new")


def test_each_rivalry_gives_its_best_candidate_with_the_chance_of_all():
    columns = {"group": [0, 0, 2, 4], "begin": [0, 0, 3, 5], "end": [0, 1, 3, 5]}
    candidates = Table(4, {name: np.array(values) for name, values in columns.items()})
    chosen = choose(candidates, np.log([1, 2, 0.01, 1]))
    assert chosen["end"].tolist() == [1, 5]
    assert chosen["confidence"].round(6).tolist() == [0.75, 0.5]


def test_a_gold_markable_has_one_counterpart_by_span_or_else_by_head():
    gold = markable_table([Markable(0, 2, 1), Markable(4, 8, 5)])
    found = markable_table(
        [Markable(0, 2, 0), Markable(1, 1, 1), Markable(4, 7, 5), Markable(5, 5, 5)]
    )
    assert gold_rows(gold, found).tolist() == [0, -1, 1, -1]
