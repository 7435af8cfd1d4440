"""The model is the same for any number of jobs."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from sucre import Workbench
from sucre.corpus.progress import Progress
from tests.pro_drop import write_stories

QUICK = "--param rounds=10 --param epochs=1"


@pytest.fixture
def alike(sucre, workspace):
    def alike(options, jobs=2):
        alone = sucre(f"train {options} --out alone.sucre")
        spread = sucre(f"train {options} --out spread.sucre --jobs", jobs)
        assert alone.code == spread.code == 0, spread.err
        assert Path("alone.sucre").read_bytes() == Path("spread.sucre").read_bytes()
        assert notes(alone.err) == notes(spread.err)

    return alike


def notes(printed):
    return [line for line in printed.splitlines() if not re.search(r": [\d,]+ of [\d,]+$", line)]


@pytest.mark.parametrize(
    "options",
    [
        f"--features soon {QUICK} --markables detected",
        f"--features soon {QUICK} --corpus demo-dev --weight demo-dev=2 --mode pronoun",
        f"--from demo.sucre {QUICK} --tune-on demo-dev",
        "--features soon --classifier maxent",
        "--features soon --classifier lightgbm.LGBMClassifier --param n_estimators=5",
    ],
    ids=["detected", "corpora", "from", "maxent", "estimator"],
)
def test_two_jobs_write_the_same_bytes(alike, options):
    alike(f"--corpus demo-train {options}")


def test_so_do_more_jobs_than_folds_and_any_number_of_threads(alike):
    with threadpool_limits(2, "blas"):
        alike(f"--corpus demo-train {QUICK}", jobs=6)


def test_zeros_are_restored_and_adapted_alike(sucre, alike):
    stories = write_stories(Path("es.conllu"), range(10, 18))
    sucre.ok("load --corpus es --language es", stories)
    alike(f"--corpus es --features soon --markables detected {QUICK}")
    Path("alone.sucre").rename("es.sucre")
    alike(f"--corpus es --markables detected {QUICK} --from es.sucre")


def test_a_single_document_in_memory_is_enough(tmp_path):
    with Workbench(":memory:") as bench:
        bench.load(write_stories(tmp_path / "es.conllu", [10]), corpus="es", language="es")
        for jobs in (1, 2):
            bench.train(corpus="es", out=tmp_path / f"{jobs}.sucre", features="soon", jobs=jobs)
    assert (tmp_path / "1.sucre").read_bytes() == (tmp_path / "2.sucre").read_bytes()


def test_jobs_give_way_to_the_memory_budget(sucre, workspace, trained):
    options = "--features soon --classifier tree"
    train = f"train --corpus demo-train {options} --out m.sucre --jobs 3 --memory"
    assert "training uses 1 job;" in sucre(train, 0.5).err
    enough = re.search(r"uses 2 jobs; --memory (\S+) allows 3\.", sucre(train, 0.9).err)[1]
    assert "job" not in sucre(train, enough).err
    assert Path("m.sucre").read_bytes() == trained(options).read_bytes()


def test_the_bars_move_as_with_one_job(workspace):
    class Bars(Progress):
        def __init__(self):
            self.shown = []

        @contextmanager
        def stage(self, label, total=None):
            steps = []
            yield lambda: steps.append(1)
            self.shown.append((label, len(steps), total))

    def shown(jobs):
        with Workbench("sucre.db") as bench:
            bench._progress = bars = Bars()
            bench.train(
                corpus="demo-train", out="m", features="soon", param={"epochs": 1}, jobs=jobs
            )
        return bars.shown

    assert len(alone := shown(1)) > 5 and shown(2) == alone


def test_a_bad_number_of_jobs_is_refused(sucre, workspace):
    assert "from 1 to" in sucre.refusal("train --corpus demo-train --out m.sucre --jobs 0")
