import random

import numpy as np
import pytest

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.links import Links, ScoredLinks, entities_of
from sucre.corpus.table import Table, integers, objects
from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning import candidates as link_generator
from sucre.resolver.clustering import merging
from sucre.resolver.clustering.rule_engine import apply_rules
from tests.resolver.clustering.reference import RULES, Reference

GENDERS = {"m": "masculine", "f": "feminine", ".": None}


def decide(rules, lemmas, genders=None, window=100, scores=None, threshold=0.5, mode="full"):
    """Each letter is a markable's lemma, and "p" is a pronoun. `scores` are a model's."""
    size = len(lemmas)
    columns = {
        "lemma": objects(lemmas),
        "gender": objects(map(GENDERS.get, genders or "." * size)),
        "pos": objects("PRON" if lemma == "p" else "N" for lemma in lemmas),
        "sentence": np.zeros(size, dtype=int),
    }
    markables = markable_table(Markable(row, row, row) for row in range(size))
    evaluator = Evaluator(Document("d", Table(1), Table(1), Table(size, columns), markables))
    model = None
    if scores is not None:
        pairs = sorted(scores, key=lambda pair: pair[::-1])
        links = Links(*(integers(pair[end] for pair in pairs) for end in (0, 1)))
        model = ScoredLinks(links, np.array([scores[pair] for pair in pairs], dtype=float))
    blocks = link_generator.Candidates(window, mode=mode).blocks(evaluator)
    return apply_rules(compile_text(rules).rules, threshold, evaluator, blocks, model, explain=True)


def values_of(scored, name):
    [values] = [values for rule, values in scored.rule_values.items() if rule.name == name]
    return values


def antecedents(*arguments, **options):
    return decide(*arguments, **options)[1].tolist()


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_blocks_give_what_one_markable_at_a_time_would(seed, with_model, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(link_generator, "BLOCK_LINKS", chance.choice([20, 60, 1000]))
    monkeypatch.setattr(merging, "_PAIRS_AT_ONCE", chance.choice([10, 1000]))
    lemmas, genders = chance.choices("abcdde", k=40), chance.choices("mf....", k=40)
    window, scores = chance.choice([3, 6, 40]), None
    if with_model:
        pairs = [(a, b) for b in range(40) for a in range(max(b - window, 0), b)]
        scores = {pair: chance.randint(0, 4) / 4 for pair in chance.sample(pairs, 70)}
    scored, found = decide(RULES, lemmas, genders, window, scores)
    reference = Reference(lemmas, [GENDERS[each] for each in genders], window, scores)
    assert found.tolist() == reference.resolve()

    anaphors = np.flatnonzero(found >= 0)
    assert (scored.rows_of(Links(found[anaphors], anaphors)) >= 0).all()
    assert scored.links.size == scored.links.ordered().size


def test_weights_add_up_and_must_pass_zero():
    rules = "promote same 2: m1h.lemma == m2h.lemma\ndemote far 1: m2.mrknum - m1.mrknum"
    scored, found = decide(rules, "aabcb")
    assert found.tolist() == [-1, 0, -1, -1, -1]
    assert scored.confidence[0] == pytest.approx(1 / (1 + np.exp(-1)))
    assert (values_of(scored, "same")[0], values_of(scored, "far")[0]) == (2, -1)
    assert antecedents(rules, "aabcb", threshold=0.4) == [-1, 0, -1, -1, 2]


def test_a_missing_value_says_nothing():
    rules = "promote any: true\ndemote differ 9: m1h.gender != m2h.gender"
    assert antecedents(rules, "aa", "m.") == [-1, 0]


def test_access_limits_even_a_certifying_rule():
    rules = "access near: m2.mrknum - m1.mrknum < 3\ncertify same: m1h.lemma == m2h.lemma"
    assert antecedents(rules, "abacb") == [-1, -1, 0, -1, -1]


def test_order_breaks_ties_and_then_nearness():
    rules = 'promote any: m2h.lemma == "p"\n'
    assert antecedents(rules, "abp") == [-1, -1, 1]
    assert antecedents(rules + "order oldest: -m1.mrknum", "abp") == [-1, -1, 0]


def test_certifying_beats_any_sum_and_demolishing_beats_certifying():
    rules = """promote next 99: m2.mrknum == m1.mrknum + 1 && m2.mrknum == 3
        certify same: m1h.lemma == m2h.lemma
        demolish differ: m1h.gender != m2h.gender"""
    assert antecedents(rules, "aba") == [-1, -1, 0]
    assert antecedents(rules, "aba", "m.f") == [-1, -1, 1]


def test_an_entity_is_demolished_by_a_markable_beyond_the_window():
    rules = "promote any: true\ndemolish differ: m1h.gender != m2h.gender"
    assert antecedents(rules, "aaaaa", "m...f", window=1) == [-1, 0, 1, 2, -1]


def test_a_doubtful_markable_waits_for_what_follows_it():
    rules = """promote pronoun: m2h.lemma == "p" && m1h.lemma != "p"
        certify next: m1h.lemma == "p" && m2.mrknum == m1.mrknum + 1
        promote agrees: m2h.lemma == "p" && seqmatch(e1h.gender, e2h.gender) > 0"""
    assert antecedents(rules, "abpc", "mf.m") == [-1, -1, 0, 2]
    assert antecedents(rules, "abpc", "mf.f") == [-1, -1, 1, 2]


@pytest.mark.parametrize(
    "clash", ["m1h.gender != m2h.gender", "count(e1[mh.gender != m2h.gender]) > 0"]
)
def test_a_postponed_markable_brings_no_demolished_mate_along(clash):
    rules = f"""promote pronoun: m2h.lemma == "p"
        certify next: m1h.lemma == "p"
        demolish differ: {clash}"""
    assert antecedents(rules, "abpc", "mf.m") == [-1, -1, 0, 2]


def test_a_markable_certified_with_two_entities_unites_them():
    rules = 'certify both: m2h.lemma == "p"\ndemolish differ: m1h.gender != m2h.gender'
    scored, found = decide(rules, "abp")
    assert entities_of(found).tolist() == [0, 0, 0]
    assert values_of(scored, "both")[scored.rows_of(Links(found[1:2], np.array([1])))] == 1
    assert antecedents(rules, "abp", "mf.") == [-1, -1, 1]
    assert antecedents(rules, "abp", mode="pronoun") == [-1, -1, 1]


def test_beside_a_model_only_the_constraints_count():
    rules = """demote all 99: true
        access none: false
        demolish differ: m1h.gender != m2h.gender"""
    scores = {(0, 2): 0.9, (1, 3): 0.6, (2, 3): 0.8}
    assert antecedents(rules, "abcd", "m...", scores=scores) == [-1, -1, 0, 2]
    assert antecedents(rules, "abcd", "m..f", scores=scores) == [-1, -1, 0, 1]


@pytest.mark.parametrize("threshold", [0.5, 2])
def test_a_certified_link_beats_a_model_that_is_sure_and_never_scored_it(threshold):
    rules = "certify same: m1h.lemma == m2h.lemma"
    assert antecedents(rules, "aba", scores={(1, 2): 1}, threshold=threshold) == [-1, -1, 0]


@pytest.mark.parametrize("lemmas", ["", "a"])
def test_a_document_with_no_links(lemmas):
    scored, found = decide(RULES, lemmas)
    assert (scored.links.size, found.tolist()) == (0, [-1] * len(lemmas))
