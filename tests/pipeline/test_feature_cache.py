import importlib
import os
import sys
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre import Workbench
from sucre.corpus.progress import Progress
from sucre.fdl.compiler import compile_text
from sucre.fdl.tree import M1, NUMBER, node
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.pipeline import cache_files
from sucre.pipeline.feature_cache import cached_features
from tests.fdl.engines import all_links
from tests.fdl.story import story
from tests.fdl.strategies import documents, expressions

FEATURES = "same: m1h.lemma == m2h.lemma\ngap: (m2h.wrdnum - m1h.wrdnum) / 3\nroute: path(m1, m2)"
LINKS = 15


def trees(text):
    return [feature.tree for feature in compile_text(text).at("link")]


def evaluate(folder, document, wanted, rows=slice(None), progress=None):
    """The values, and how many had to be computed."""
    with cached_features(folder, progress or Progress()) as cache:
        frame = Evaluator(document).links(*(end[rows] for end in all_links(document)))
        return [frame.python(tree).tolist() for tree in wanted], cache.computed


def computed(folder, document, text=FEATURES, rows=slice(None)):
    values, count = evaluate(folder, document, trees(text), rows)
    assert values == evaluate(None, document, trees(text), rows)[0]
    return count


@pytest.fixture
def warm(tmp_path):
    assert computed(tmp_path / "cache", story()) == 3 * LINKS
    return tmp_path / "cache"


def test_only_the_edited_feature_is_computed_again(warm):
    assert computed(warm, story()) == 0
    assert computed(warm, story(), FEATURES.replace("same:", "# a comment\nrenamed:")) == 0
    assert computed(warm, story(), FEATURES.replace("/ 3", "/ 4")) == LINKS


@pytest.mark.parametrize("column, features", [("lemma", 1), ("deprel", 1), ("gender", 0)])
def test_a_changed_column_costs_the_features_that_read_it(warm, column, features):
    changed = story()
    changed.words[column][changed.markables["head"][0]] = "other"
    assert computed(warm, changed) == features * LINKS


def test_only_new_links_are_computed_in_whatever_order_they_come(tmp_path):
    assert computed(tmp_path, story(), rows=[9, 2, 4]) == 3 * 3
    assert computed(tmp_path, story(), rows=[4, 14, 0, 9, 4]) == 3 * 2
    assert computed(tmp_path, story()) == 3 * (LINKS - 5)
    assert computed(tmp_path, story(), rows=[]) == 0


def test_features_of_entities_follow_the_entities(tmp_path):
    (size,) = trees("count(e1)")
    with cached_features(tmp_path, Progress()):
        evaluator = Evaluator(story())
        frame = evaluator.links(np.array([0]), np.array([5]))
        assert frame[size] == [1]
        evaluator.set_entities(np.zeros(6, dtype=int), np.arange(6))
        assert frame[size] == [5]


def test_no_change_to_a_document_leaves_a_stale_value(tmp_path_factory):
    @given(documents(), st.tuples(*[expressions()] * 6), st.randoms(use_true_random=True))
    def check(document, features, random):
        folder, text = tmp_path_factory.mktemp("cache"), "\n".join(features)
        computed(folder, document, text, slice(None, None, 2))
        computed(folder, document, text)
        for table, name in [
            *(("words", name) for name in ("string", "lemma", "deprel", "person", "empty")),
            *(("markables", "alias"), ("markables", "words"), ("sentences", "speaker")),
        ]:
            random.shuffle(getattr(document, table)[name])
        document.features |= {"id": 7, "genre": "blog"}
        computed(folder, document, text)
        document = deepcopy(document)
        document.markables["head"] = document.markables["begin"]
        document.words["governor"][random.randrange(len(document.words))] = -1
        computed(folder, document, text)

    check()


def test_editing_a_python_function_computes_it_again(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    outcomes = []
    for result in ("1", "1", "1 + 1"):
        source = (
            f"from sucre import Function\nf = Function(lambda n: {result}, ('number',), 'number')"
        )
        (tmp_path / "own_function.py").write_text(source)
        importlib.invalidate_caches()
        function = importlib.import_module("own_function").f
        tree = node("python", NUMBER, node("ordinal", NUMBER, M1), value=("f", function))
        outcomes.append(evaluate(tmp_path / "cache", story(), [tree], [0]))
        del sys.modules["own_function"]
    assert outcomes == [([[1]], 1), ([[1]], 0), ([[2]], 1)]


@pytest.mark.parametrize(
    "damage", [lambda c: b"", lambda c: c[:-9], lambda c: c[:-9] + b"!" + c[-8:]]
)
def test_a_damaged_file_is_computed_again(warm, damage):
    (file,) = warm.glob("*.sucre-values")
    file.write_bytes(damage(file.read_bytes()))
    assert computed(warm, story()) == 3 * LINKS
    assert computed(warm, story()) == 0


def test_a_folder_that_cannot_be_written_costs_only_a_note(tmp_path):
    (tmp_path / "file").touch()
    progress, notes = Progress(), []
    progress.note = notes.append
    found = evaluate(tmp_path / "file" / "cache", story(), trees(FEATURES), progress=progress)
    assert found[0] == evaluate(None, story(), trees(FEATURES))[0]
    assert notes[0].startswith("Features are not kept in")


def test_a_full_file_drops_what_was_not_asked_for(warm, monkeypatch):
    monkeypatch.setattr(cache_files, "DOCUMENT_BYTES", 200)
    assert [computed(warm, story(), "m1.words") for _ in range(2)] == [LINKS, 0]
    assert computed(warm, story()) == 3 * LINKS


def test_a_full_folder_drops_the_file_used_longest_ago(warm, monkeypatch):
    (old,) = warm.glob("*.sucre-values")
    monkeypatch.setattr(cache_files, "FOLDER_BYTES", old.stat().st_size)
    os.utime(old, (0, 0))
    other = story()
    other.markables = other.markables.take(np.arange(3))
    assert [computed(warm, other) for _ in range(2)] == [9, 0]
    assert not old.exists()


def test_training_reuses_values_and_writes_the_same_model(sucre, workspace, trained):
    command = (
        "train --corpus demo-train --features soon --classifier tree --out m.sucre --cache cache"
    )
    assert "Feature values: 0 computed" not in sucre(command).err
    assert "Feature values: 0 computed" in sucre(command).err
    assert (workspace / "m.sucre").read_bytes() == trained(
        "--features soon --classifier tree"
    ).read_bytes()


def test_decoding_reuses_values_and_stores_the_same_links(sucre, workspace, monkeypatch, caplog):
    sucre.ok("decode --corpus demo-dev --model demo.sucre --run cold --cache cache")
    monkeypatch.setenv("SUCRE_CACHE", "cache")
    with Workbench() as bench:
        bench.decode(corpus="demo-dev", model="demo.sucre", run="warm")
    assert "Feature values: 0 computed" in caplog.text
    assert sucre.links("cold") == sucre.links("warm") == sucre.links("demo")


def test_worker_processes_go_without_the_cache(sucre, workspace):
    done = sucre("decode --corpus demo-dev --rules rules-universal --run r --cache cache --jobs 2")
    assert done.code == 0 and "cache is not used with --jobs" in done.err
    assert not (workspace / "cache").exists()
