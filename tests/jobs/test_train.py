from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np
import pytest

from sucre.db.database import Database
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.jobs import train as training
from sucre.jobs.chains import select_documents
from sucre.learning.candidates import Candidates
from sucre.report.progress import TerminalProgress
from sucre.resolver.model import read_model
from sucre.resolver.training import TrainOptions

FOREST = "sklearn.ensemble.RandomForestClassifier"
CLASSIFIERS = {
    "ranker": {"rounds": 30},
    "tree": {},
    "bayes": {},
    "svm": {},
    "maxent": {"C": 1.0},
    FOREST: {"n_estimators": 10, "criterion": "entropy"},
}
every_classifier = pytest.mark.parametrize("classifier", CLASSIFIERS)


def options_of(classifier, features="soon"):
    parameters = (f"--param {name}={value}" for name, value in CLASSIFIERS[classifier].items())
    return f"--features {features} --classifier {classifier} {' '.join(parameters)}"


def conllu(*documents):
    """A document is a string with a word for each letter: its entity, or `.` for no markable."""
    lines = []
    for number, letters in enumerate(documents):
        lines += [f"# newdoc id = d{number}", "# global.Entity = eid-etype-head-other"]
        for letter in letters:
            misc = "_" if letter == "." else f"Entity=({letter}{number}-thing-1)"
            lines += [f"1\t{letter}\t{letter}\tNOUN\t_\t_\t0\troot\t_\t{misc}", ""]
    return "\n".join(lines) + "\n"


@every_classifier
def test_it_beats_the_same_head_floor(classifier, sucre, workspace, trained):
    sucre.ok("decode --corpus demo-dev --run new --model", trained(options_of(classifier, "en")))
    [floor] = [line for line in sucre.ok("score --run new").splitlines() if "same head" in line]
    assert sucre.f1("new") > float(floor.split()[-1].rstrip("."))


@every_classifier
def test_training_again_gives_the_same_bytes_and_loading_the_same_scores(
    classifier, workspace, trained
):
    database, path = Database("sucre.db"), Path("again.sucre")
    options = TrainOptions("soon", classifier, CLASSIFIERS[classifier])
    sources = training.TrainingSources(["demo-train"])
    model = training.train(database, sources, path, options, TerminalProgress())
    assert path.read_bytes() == trained(options_of(classifier)).read_bytes()
    loaded = read_model(path)
    assert loaded.description == model.description
    for document in select_documents(database, "demo-dev", None):
        blocks = list(Candidates(100).blocks(Evaluator(document)))
        before, after = (m.scorer.score(Evaluator(document), blocks) for m in (model, loaded))
        assert len(set(before.confidence)) > 1
        np.testing.assert_array_equal(after.confidence, before.confidence)
    database.close()


def test_seed_and_parameters_reach_the_estimator(trained):
    forest = read_model(trained(f"{options_of(FOREST)} --seed 7")).scorer.classifier.estimator
    assert (forest.random_state, forest.criterion, len(forest.estimators_)) == (7, "entropy", 10)


def members(data):
    with ZipFile(BytesIO(data)) as archive:
        for name in archive.namelist():
            member = archive.read(name)
            yield from members(member) if is_zipfile(BytesIO(member)) else [(name, member)]


@every_classifier
def test_a_model_holds_only_text_and_plain_arrays(classifier, trained):
    for name, data in members(trained(options_of(classifier)).read_bytes()):
        if name.endswith(".npy"):
            assert not np.load(BytesIO(data), allow_pickle=False).dtype.hasobject
        else:
            assert "".join(data.decode().split()).isprintable() or not data


@every_classifier
@pytest.mark.parametrize(
    "documents", [["aba"], ["aab", ".", "a", "abab"], [".", "abab"], ["aba", "."], ["aba", "a"]]
)
def test_tiny_and_empty_documents(classifier, documents, sucre, workspace):
    Path("tiny.conllu").write_text(conllu(*documents))
    sucre.ok("load tiny.conllu --corpus tiny")
    sucre.ok(f"train --corpus tiny --out tiny.sucre {options_of(classifier)}")
    sucre.ok("decode --corpus tiny --model tiny.sucre --run tiny --all-links")
    confidences = [confidence for _, confidence in sucre.links("tiny").values()]
    assert confidences and all(0 <= each <= 1 for each in confidences)


def test_tiny_and_empty_documents_with_the_default_features(sucre, workspace):
    Path("tiny.conllu").write_text(conllu("aab", ".", "a", "abab"))
    sucre.ok("load tiny.conllu --corpus tiny --language en")
    sucre.ok("train --corpus tiny --out tiny.sucre --param rounds=5")
    for model in ("tiny.sucre", "demo.sucre"):
        sucre.ok("decode --corpus tiny --run tiny --replace --all-links --model", model)
        assert len(sucre.links("tiny")) == 3 + 6


@every_classifier
def test_constant_and_wholly_missing_features(classifier, sucre, workspace):
    Path("flat.fdl").write_text(
        "always: m1.words > 0\nnumber: if m1.words < 0 then 1\n"
        "category: if m1.words < 0 then m1h.pos\ntext: if m1.words < 0 then m1h.lemma\n"
    )
    sucre.ok(f"train --corpus demo-train --out flat.sucre {options_of(classifier, 'flat.fdl')}")
    sucre.ok("decode --corpus demo-dev --model flat.sucre --run flat --all-links")
    confidences = [confidence for _, confidence in sucre.links("flat").values()]
    assert confidences and all(0 <= each <= 1 for each in confidences)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--classifier maxnet", "did you mean maxent"),
        ("--classifier sklearn.tree.Oak", "cannot import"),
        ("--classifier sklearn.tree.plot_tree", "not an estimator"),
        (f"--classifier {FOREST} --param trees=3", "trees"),
        ("--classifier tree --param depth=3", "depth"),
        ("--classifier svm --param C=-1", "'C'"),
        ("--param round=3", "did you mean rounds"),
        ("--param rounds", "NAME=VALUE"),
    ],
)
def test_a_wrong_classifier_or_parameter_is_named(options, expected, sucre, workspace):
    message = sucre.refusal(f"train --corpus demo-train --features soon --out x.sucre {options}")
    assert expected in message
    assert not Path("x.sucre").exists()


def test_a_classifier_needs_negative_links(sucre, workspace):
    Path("one.conllu").write_text(conllu("aaa"))
    sucre.ok("load one.conllu --corpus one")
    train = "train --corpus one --features soon --classifier tree --out one.sucre"
    assert "every training link is coreferent" in sucre.refusal(train)
