from contextlib import closing

import numpy as np
import pytest

from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.progress import Progress
from sucre.correction import scores
from sucre.correction.doubts import Advice
from sucre.correction.scores import Detection, LinkScores, detect, rescore_links, score_links
from sucre.db.annotations import Place, fetch_mentions
from sucre.db.database import Database
from sucre.jobs.inputs.resolver import reopen_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from tests.correction.story import mentions

NOTHING = Detection([], {}, {})


def advice(chains, detection=NOTHING):
    """The third markable has odds of 3 for the first, and of 1 for the second."""
    scored = ScoredLinks(Links(np.array([0, 1]), np.array([2, 2])), np.array([0.75, 0.5]))
    return Advice(detection, LinkScores(mentions(chains), scored))


def test_suggestions_share_out_the_probability():
    assert dict(advice("0 6 | 2").suggestions(3)) == pytest.approx({1: 0.6, 2: 0.2, None: 0.2})
    assert advice("0 2 6").suggestions(3) == [(1, 0.75), (None, 0.25)]
    assert advice("0 6 | 2").suggestions(1) == [(None, 1.0)]


@pytest.mark.parametrize(
    ("chains", "doubts"),
    [
        ("0 6 | 2", {3: 0.4}),
        ("0 | 2 6", {3: 0.8}),
        ("0 | 2 | 6", {3: 0.8}),
        ("0 2 6", {2: 1, 3: 0.25}),
    ],
)
def test_doubt_is_of_the_annotation_as_it_stands(chains, doubts):
    found = {each.markable: each.probability for each in advice(chains).doubts()}
    assert found == pytest.approx({1: 0, 2: 0} | doubts)


def test_the_detectors_doubts_and_proposals_count_until_they_are_checked():
    proposals = [*mentions("0 | 8 | 1-2").values()]  # the last has the head of a markable
    detection = Detection(proposals, {"0-0": 0.9, "6-6": 0.5, "8-8": 0.3, "1-2": 0.9}, {})
    doubts = advice("0 6 | 2", detection).doubts()
    assert [(e.mention.site, e.markable, round(e.probability, 2), e.of_span) for e in doubts] == [
        ("6-6", 3, 0.7, True),
        ("8-8", None, 0.3, True),
        ("0-0", 1, 0.1, True),
        ("2-2", 2, 0, False),
    ]
    assert [e.markable for e in advice("0 6 | 2", detection).doubts({"6-6", "8-8"})] == [1, 2]


def test_a_long_document_keeps_its_scores_and_gets_those_of_a_new_markable(
    demo_folder, monkeypatch
):
    monkeypatch.setattr(scores, "REACH", 4)
    with closing(Database(str(demo_folder / "sucre.db"))) as database, database.read() as reading:
        run = StoredRun(reading, "demo")
        opened = reopen_resolver(run.corpus, run.spec, (), Progress())
        key = opened.fetcher(reading).document(run.document_ids("library")[0])
        every = fetch_mentions(reading, Place.of(key), None)
    he, hale = (next(n for n, e in every.items() if e.site == s) for s in ("26-26", "20-20"))
    resolver, detection = opened.resolver, detect(opened.resolver, key)
    old = score_links(resolver, key, {n: e for n, e in every.items() if n != he}, detection)
    new = rescore_links(resolver, key, every, detection, old)

    def by_ids(scores):
        ends = np.array([*scores.mentions])[np.array(scores.scored.links)]
        return dict(zip(map(tuple, ends.T.tolist()), scores.scored.confidence, strict=True))

    assert {pair: value for pair, value in by_ids(new).items() if he not in pair} == by_ids(old)
    assert every[Advice(detection, new).suggestions(he)[0].antecedent].entity == every[hale].entity
