"""A chain with a known fault in each stage. Making one perfect mends that fault alone."""

from math import inf

import pytest

from sucre.analysis.testbed.counts import summarise
from sucre.analysis.testbed.oracles import Oracles
from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects
from sucre.evaluation.scoring import Settings
from sucre.fdl.compiler import compile_text
from sucre.learning.candidates import Candidates
from sucre.preprocess.prepare import prepare
from sucre.resolver.resolver import Resolver

TEXT = "Ann old dog dog rain Bob he Ann"
KEY = [
    (0, 0, 0, "a"),
    (1, 2, 2, "d"),
    (3, 3, 3, "d"),
    (5, 5, 5, "b"),
    (6, 6, 6, "b"),
    (7, 7, 7, "a"),
]
# "old dog" has the wrong head, and "rain" is no markable.
FOUND = [(1, 2, 1), *((word, word, word) for word in (0, 3, 4, 5, 6, 7))]
RULES = compile_text("promote same 2: m1h.lemma == m2h.lemma").rules


def story(markables, text=TEXT):
    strings = text.split()
    words = {
        "string": objects(strings),
        "sentence": integers(0 for _ in strings),
        "upos": objects({"he": "PRON", "old": "ADJ"}.get(each, "NOUN") for each in strings),
    }
    sentences = Table(1, {"paragraph": integers([0])})
    table = markable_table(Markable(*each) for each in markables)
    return prepare(Document("story", Table(1), sentences, Table(len(strings), words), table), "en")


class FixedDetector:
    def detect_all(self, documents):
        return [each.with_markables(story(FOUND).markables) for each in documents]

    def with_given_zeros(self):
        return None


def chain(gold=None, given=None, mode="full", **options):
    resolver = Resolver(
        None, Candidates(2, mode=mode), 0.5, RULES, detector=FixedDetector(), **options
    )
    return Oracles(resolver, given or story(KEY), gold, Settings())


def groups(resolution):
    response = resolution.response()
    return [[response.text(row) for row in rows] for rows in response.chains() if len(rows) > 1]


def test_perfect_heads():
    assert groups(chain().perfect_heads()) == [["old dog", "dog"]]


def test_a_perfect_window_offers_the_far_antecedent_but_the_rules_still_judge():
    assert groups(chain().perfect_window()) == [["Ann", "Ann"]]


def test_perfect_link_scores_stay_inside_the_window_and_the_mode():
    assert groups(chain().perfect_links()) == [["old dog", "dog"], ["Bob", "he"]]
    assert groups(chain(mode="noun").perfect_links()) == [["old dog", "dog"]]
    assert groups(chain(mode="pronoun").perfect_links()) == [["Bob", "he"]]


def test_perfect_link_scores_keep_the_policy_on_singletons():
    assert len(chain().perfect_links().response().markables) == 7
    assert len(chain(singleton_threshold=inf).perfect_links().response().markables) == 4


def f1(recall, precision):
    return 2 * recall * precision / (recall + precision)


def conll(muc, bcub, ceafe):
    return pytest.approx(100 * (f1(*muc) + f1(*bcub) + f1(*ceafe)) / 3)


def test_the_table_of_stages():
    result = summarise([chain().count()], Settings(), {})
    stages = {stage.name: stage.conll and stage.conll.value for stage in result.stages}
    one_link = conll((1 / 3, 1), (4 / 6, 6 / 7), (7 / 9, 7 / 18))
    assert result.conll.value == pytest.approx(100 * (f1(1 / 2, 6 / 7) + f1(2 / 3, 2 / 7)) / 3)
    assert stages == {
        "preprocessing": None,
        "detection": conll((1 / 3, 1), (4 / 6, 1), (7 / 9, 7 / 15)),
        "heads": one_link,
        "window": one_link,
        "links": conll((2 / 3, 1), (5 / 6, 6 / 7), (8 / 9, 8 / 15)),
    }
    assert result.bottleneck.name == "links"


def test_perfect_preprocessing_runs_the_same_chain_on_the_gold_annotation():
    gold = story(KEY)
    gold.words["lemma"][6] = "bob"
    result = summarise([chain(gold).count()], Settings(), {})
    assert result.stages[0].conll.value == conll((1 / 3, 1), (4 / 6, 6 / 7), (7 / 9, 7 / 18))


def test_the_gold_annotation_gives_the_key_its_heads():
    misheaded = story([(1, 2, 1, "d"), *KEY[:1], *KEY[2:]])
    assert groups(chain(given=misheaded).perfect_heads()) == []
    assert groups(chain(story(KEY), misheaded).perfect_heads()) == [["old dog", "dog"]]
