"""A pipeline with the component can be saved, restored and sent to other processes."""

import pickle
import shutil
import sys
from pathlib import Path

import pytest

from sucre import SucreError, resolve
from tests.resolver.test_archive import OWN_ESTIMATOR
from tests.spacy_pipeline import NAME, needs_spacy

spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")
pytestmark = needs_spacy

TEXT = "John sold his house. He moved to Paris. The house was old, and the town bought it."
TRUST = ["own_estimator"]


def chains(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


def pipeline(**config):
    nlp = spacy.load(NAME)
    nlp.add_pipe("sucre", config=config)
    return nlp


@pytest.fixture(scope="module")
def custom(trained, tmp_path_factory):
    """A pipeline whose model file is gone, and its chains, which are not the shipped model's."""
    model = tmp_path_factory.mktemp("custom") / "gone.sucre"
    shutil.copy(trained("--features soon --classifier sklearn.dummy.DummyClassifier"), model)
    nlp = pipeline(model=str(model))
    model.unlink()
    assert chains(nlp(TEXT)) != chains(pipeline()(TEXT))
    return nlp, chains(nlp(TEXT))


def through_disk(nlp, folder):
    nlp.to_disk(folder / "first")
    spacy.load(folder / "first").to_disk(folder / "second")
    shutil.rmtree(folder / "first")
    return spacy.load(folder / "second")


def through_bytes(nlp, _folder):
    return type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())


def into_another(nlp, _folder):
    return pipeline().from_bytes(nlp.to_bytes())


def through_pickle(nlp, _folder):
    return pickle.loads(pickle.dumps(nlp))


@pytest.mark.parametrize("copy", [through_disk, through_bytes, into_another, through_pickle])
def test_a_copy_keeps_the_model(copy, custom, tmp_path):
    nlp, expected = custom
    assert chains(copy(nlp, tmp_path)(TEXT)) == expected


def test_other_processes_resolve_alike(custom):
    nlp, expected = custom
    assert [*map(chains, nlp.pipe([TEXT] * 2, n_process=2, batch_size=1))] == [expected] * 2


def test_a_doc_has_the_same_result_as_the_function():
    doc, expected = pipeline()(TEXT), resolve(TEXT)
    assert doc._.sucre.to_dict() == expected.to_dict()
    assert doc[2:3]._.sucre_mention.kind == "pronoun"
    assert doc.spans["coref_clusters_1"][-1]._.sucre_entity.representative == "John"
    assert doc[1:3]._.sucre_entity is None
    assert spacy.blank("en")(TEXT)._.sucre is None


def test_the_result_goes_with_the_doc():
    nlp, expected = pipeline(), resolve(TEXT).to_dict()
    stored = spacy.tokens.DocBin(docs=[doc := nlp(TEXT)], store_user_data=True).to_bytes()
    copies = [
        *spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab),
        spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        *nlp.pipe([TEXT], n_process=2),
    ]
    assert [each._.sucre.to_dict() for each in copies] == [expected] * 4


@pytest.mark.parametrize("copy", [through_disk, through_bytes, through_pickle])
def test_a_copy_keeps_the_threshold(copy, tmp_path):
    assert chains(copy(pipeline(threshold=1), tmp_path)(TEXT)) == []


def test_a_pipeline_saved_with_no_threshold_loads(tmp_path):
    (nlp := pipeline()).to_disk(tmp_path)
    config = spacy.util.load_config(tmp_path / "config.cfg")
    del config["components"]["sucre"]["threshold"]
    config.to_disk(tmp_path / "config.cfg")
    assert chains(spacy.load(tmp_path)(TEXT)) == chains(nlp(TEXT)) != []


def test_a_bad_model_is_refused_when_the_component_is_added(tmp_path):
    (tmp_path / "damaged.sucre").write_text("PK")
    for name in ("absent.sucre", "damaged.sucre"):
        with pytest.raises(SucreError, match=name):
            spacy.blank("en").add_pipe("sucre", config={"model": str(tmp_path / name)})


def test_a_pipeline_saved_with_no_copy_reads_the_file_that_it_names(workspace):
    (nlp := pipeline(model="demo.sucre")).to_disk("saved")
    shutil.rmtree("saved/sucre")
    assert chains(spacy.load("saved")(TEXT)) == chains(nlp(TEXT))


def test_only_the_caller_can_grant_trust(sucre, workspace, monkeypatch):
    Path("own_estimator.py").write_text(OWN_ESTIMATOR)
    monkeypatch.syspath_prepend(workspace)
    train = "train --corpus demo-train --features soon --out own.sucre"
    sucre.ok(train, "--classifier", "own_estimator.FirstColumn")
    (nlp := pipeline(model="own.sucre", trust=TRUST)).to_disk("saved")
    trusted = spacy.load("saved", config={"components.sucre.trust": TRUST})
    assert chains(trusted(TEXT)) == chains(nlp(TEXT))

    del sys.modules["own_estimator"]
    with pytest.raises(SucreError, match="would import own_estimator"):
        spacy.load("saved")
    nlp.config.to_disk("saved/config.cfg")  # which has the trust
    for _ in ("with its copy of the model", "without"):
        with pytest.raises(SucreError, match="would import"), pytest.warns(match="grant itself"):
            spacy.load("saved")
        shutil.rmtree("saved/sucre", ignore_errors=True)
    assert "own_estimator" not in sys.modules


def test_a_batch_gives_what_one_doc_at_a_time_gives():
    nlp, texts = pipeline(), [TEXT, "", "Ann lost her key.", TEXT]
    together = [doc._.sucre.to_dict() for doc in nlp.pipe(texts, batch_size=3)]
    assert together == [nlp(text)._.sucre.to_dict() for text in texts]


def test_a_doc_that_fails_goes_to_the_error_handler():
    nlp, failed = pipeline(), []
    docs = [spacy.load(NAME)(TEXT), nlp.make_doc("It has no parse.")]
    with pytest.raises(SucreError, match="not parsed"):
        list(nlp.get_pipe("sucre").pipe(docs))
    nlp.default_error_handler = lambda _name, _component, docs, _error: failed.extend(docs)
    assert (list(nlp.get_pipe("sucre").pipe(docs)), failed) == (docs[:1], docs[1:])
