"""The pool that training works with gives what one core gives, and fails as cleanly."""

import os
import re
import subprocess
import sys
from functools import partial
from operator import add
from pathlib import Path
from signal import SIGINT, SIGKILL
from threading import Event

import pytest

from sucre.corpus.errors import SucreError
from sucre.execution.pool import ProcessPool
from sucre.execution.tasks import WorkerError
from sucre.execution.workers import Workers
from tests.faults import work
from tests.faults.victim import wait_until

TRAIN = "train --corpus c --features soon --param rounds=10 --out m.sucre --jobs 2 --db"


@pytest.fixture
def pool():
    with Workers(2).pool() as pool:
        yield pool


def count_to(number, advance):
    for _ in range(number):
        advance()
    return number


def test_results_come_in_order_from_processes_with_one_thread(pool, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    assert list(pool.map(add, range(50), range(50))) == list(range(0, 100, 2))
    assert list(pool.map(lambda each: -each, [1, 2])) == [-1, -2]
    assert list(pool.map(add, [], [])) == []
    pids, limits = zip(*pool.map(work.thread_limit, range(4)), strict=True)
    assert set(limits) == {"1"} and os.getpid() not in pids


def test_a_kept_item_goes_to_a_worker_once(pool, folder):
    pool.keep([kept := work.Watched(None, folder)])
    for _ in range(10):
        assert list(pool.map(getattr, [kept], ["folder"])) == [folder]
    unpacked = Path("unpacked").read_text().split()
    assert len(unpacked) == len(set(unpacked))
    pool.rest()
    assert list(pool.map(getattr, [kept], ["folder"])) == [folder]


def test_every_step_of_a_long_task_is_shown(pool):
    steps = []
    results = pool.start([partial(count_to, number) for number in (300, 0, 20)])
    assert results(lambda: steps.append(1)) == [300, 0, 20]
    assert len(steps) == 320


def test_the_first_error_comes_back(pool):
    def refuse(number):
        raise SucreError(f"no {number}")

    with pytest.raises(SucreError, match=r"^no 0$"):
        list(pool.map(refuse, range(9)))
    with pytest.raises(ZeroDivisionError) as caught:
        pool.start([work.crash])(print)
    assert "in crash" in caught.value.__notes__[0]


def test_a_dead_worker_does_not_wait_for_the_living(pool):
    results = pool.start([lambda _: Event().wait(), lambda _: os.kill(os.getpid(), SIGKILL)])
    with pytest.raises(WorkerError, match="died with status -9"):
        results(print)


def test_a_failure_ends_the_other_threads(pool):
    begun = Event()

    def fail_or_go_on(fails):
        if fails:
            raise SucreError(f"failed: {begun.wait()}")
        begun.set()
        wait_until(pool.checkpoint)

    with pytest.raises(SucreError, match="failed: True"):
        pool.in_threads(fail_or_go_on, [True, False])
    assert pool.in_threads(lambda each: pool.checkpoint() or each, [1, 2, 3]) == [1, 2, 3]


def test_a_script_is_not_run_again_by_its_workers(in_file):
    Path("script.py").write_text(
        "import sucre\n"
        "print('begun', file=open('log', 'a'))\n"
        f"bench = sucre.Workbench({in_file!r})\n"
        "bench.train(corpus='c', out='m.sucre', features='soon', classifier='tree', jobs=2)\n"
    )
    root = os.pathsep.join(sys.path)
    subprocess.run([sys.executable, "script.py"], env=os.environ | {"PYTHONPATH": root}, check=True)
    assert Path("log").read_text() == "begun\n" and Path("m.sucre").exists()


@pytest.mark.parametrize(("signal", "status"), [(SIGINT, 130), (SIGKILL, -SIGKILL)])
@pytest.mark.parametrize(
    "place", ["sucre.execution.pool.ProcessPool.start", "sucre.learning.ranker.training.Booster"]
)
def test_an_interrupted_training_leaves_no_file_and_no_process(
    signal, status, place, start, in_file, folder
):
    code, lines = start(TRAIN, in_file, pause_after=(place, 1)).signal(signal).outcome()
    assert code == status and not list(folder.iterdir())
    assert all(re.fullmatch(r"[\w' ]+: \d+ of [\d,]+", line) for line in lines)


def test_a_training_whose_worker_dies_leaves_no_file_and_no_process(
    sucre, in_file, folder, monkeypatch
):
    start, pids = ProcessPool.start, []

    def fatal(pool, tasks):
        pids.extend(worker._process.pid for worker in pool._workers)
        return start(pool, [lambda _: os.kill(os.getpid(), SIGKILL), *tasks[1:]])

    monkeypatch.setattr(ProcessPool, "start", fatal)
    assert "worker process died" in sucre.refusal(TRAIN, in_file)
    assert len(pids) == 2 and not list(folder.iterdir())
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
