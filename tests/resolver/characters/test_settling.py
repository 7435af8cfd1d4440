"""What holds of every settled text, and how `decode` and `explain` meet the settling."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre import SucreError, Workbench
from sucre.corpus.document import NO_ROW
from sucre.corpus.progress import Progress
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from sucre.resolver.building import build_resolver
from sucre.resolver.model import read_model
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.text import cached_resolver
from sucre.resources import DEMO_FOLDER, MODELS
from tests.spacy_pipeline import NAME, needs_spacy

pytestmark = needs_spacy

PEOPLE = st.sampled_from(["Ann", "Mr. Lee", "Mrs. Lee", "Bob Lee", "he", "she", "I", "his wife"])
SAID = st.lists(
    st.sampled_from(
        ["I saw you.", "He likes my dog, Ann.", "Yes", "You, sir!", "'I go,' she said"]
    ),
    max_size=2,
).map(" ".join)
LINES = st.one_of(
    st.builds('"{}" said {}.'.format, SAID, PEOPLE),
    st.builds('{} turned to {}: "{}'.format, PEOPLE, PEOPLE, SAID),
    st.builds('"{}"'.format, SAID),
    st.builds("{}: {}".format, st.sampled_from(["Ann", "ANN", "Bob", "Agent"]), SAID),
    st.builds("{} met {}.".format, PEOPLE, PEOPLE),
)
TEXTS = st.builds(str.join, st.sampled_from([" ", "\n", "\n\n"]), st.lists(LINES, max_size=7))


@pytest.fixture(scope="module")
def resolver():
    return build_resolver(ResolverSpec(markables="detected"), read_model(MODELS["en"]))[0]


@settings(max_examples=40)
@given(TEXTS)
def test_links_entities_and_speakers_agree(resolver, text):
    document = parse_text(load_pipeline(NAME), f"It began.\n\n{text}", "text", Progress())
    found = resolver(document)
    anaphors = np.flatnonzero(found.antecedents != NO_ROW)
    antecedents, entities = found.antecedents[anaphors], found.entities
    assert (antecedents < anaphors).all() and (entities[antecedents] == entities[anaphors]).all()

    # Each link is stored, passes the threshold, and is beaten by none to another entity.
    best, confidence = found.scored.links.antecedents(found.scored.confidence, len(entities))
    assert (entities[best[anaphors]] == entities[anaphors]).all()
    assert (confidence[anaphors] >= resolver.threshold).all()
    assert found.link_table(all_links=False)["second"].tolist() == anaphors.tolist()

    speakers, addressees = found.quotations["speaker"], found.quotations["addressee"]
    both = (speakers != NO_ROW) & (addressees != NO_ROW)
    assert (entities[speakers[both]] != entities[addressees[both]]).all()
    labelled = zip(speakers, found.quotations["speaker_label"], strict=True)
    pairs = {(entities[row], label.lower()) for row, label in labelled if label}
    assert len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})


@pytest.fixture
def tea(db, tmp_path):
    """A corpus whose file names its speakers."""
    sentences = ["I like tea .", "I like coffee .", "I lost my cup ."]
    record = {"doc_key": "c", "sentences": [*map(str.split, sentences)]}
    (file := tmp_path / "in.jsonl").write_text(json.dumps(record | {"speakers": ["A", "B", "A"]}))
    with Workbench(db) as bench:
        bench.load(file, corpus="tea", language="en")
        bench.annotate(corpus="tea")
        yield bench


def first_persons(bench, run):
    query = f"SELECT entity FROM mention_text WHERE run = '{run}' AND text IN ('I', 'my')"
    return bench.sql(f"{query} ORDER BY markable_number")["entity"].tolist()


def test_the_speakers_of_a_file_stay_apart_and_it_is_explained(tea, sucre, db):
    tea.decode(corpus="tea", model="en", run="settled")
    first, second, third, my = first_persons(tea, "settled")
    assert first == third == my != second
    explained = sucre.ok("explain --run settled --document c --text I --occurrence 2 --db", db)
    assert "characters: someone else" in explained

    tea.decode(corpus="tea", model="en", run="plain", characters=False)
    assert len(set(first_persons(tea, "plain"))) == 1


def test_a_model_of_ones_own_is_settled_only_if_asked(bench, tmp_path):
    bench.load(DEMO_FOLDER / "train.conllu", corpus="train", language="en")
    model, settling, copy = (tmp_path / name for name in ("own", "settling", "copy"))
    quick = {"corpus": "train", "features": "soon", "classifier": "tree"}
    bench.train(out=model, **quick)
    bench.train(out=settling, characters=True, **quick)
    copy.write_bytes(MODELS["en"].read_bytes())
    bench.decode(corpus="dev", model=settling, run="trained")
    bench.decode(corpus="dev", model=copy, run="copied")
    bench.decode(corpus="dev", model=model, run="own")
    bench.decode(corpus="dev", model=model, run="asked", characters=True)
    bench.decode(corpus="dev", model="en", run="shipped")
    bench.decode(corpus="dev", model="en", rules="rules-en", run="ruled")
    options = bench.sql("SELECT name, options FROM run").itertuples(index=False)
    settled = {name for name, each in options if json.loads(each)["characters"]}
    assert settled == {"asked", "shipped", "trained", "copied"}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"rules": "rules-en"}, "give --model too"), ({"model": "en", "mode": "pronoun"}, "--mode")],
)
def test_settling_needs_a_model_and_every_link(bench, options, message):
    with pytest.raises(SucreError, match=message):
        bench.decode(corpus="dev", run="r", characters=True, **options)


def test_a_run_of_an_earlier_release_is_replayed_unsettled():
    assert ResolverSpec.from_record({"source": "learned", "model": "en"}, "en").characters is False


def test_a_novel_keeps_its_speakers(corpora, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[3] / "benchmarks"), *sys.path])
    from dialogue import PRONOUNS, Novel

    novel = Novel(corpora / "pdnc/dev/AlicesAdventuresInWonderland")
    (response,) = cached_resolver("en").resolve_texts([("alice", novel.text)], None, Progress())
    accuracy = novel.accuracy(response)
    assert accuracy[PRONOUNS[0]] > 88 and accuracy[PRONOUNS[1]] > 76
    assert accuracy["Speakers of quotations"] > 85
