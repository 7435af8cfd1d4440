"""--jobs gives what one process gives, and fails as cleanly."""

import os
import shutil
import socket
import sys
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from sucre.corpus.errors import FileError, SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.execution import runs, workers
from sucre.execution.tasks import PickledTask, Task
from sucre.execution.workers import Workers
from sucre.jobs import extract as feature_tables
from tests.faults import work
from tests.faults.story import DECODE, DOCUMENTS, LOAD


def in_two_jobs(db, compute):
    task, ids = Task(Fetcher, compute), range(1, DOCUMENTS + 1)
    with (
        closing(Database(db)) as database,
        Workers(2).results(database, task, ids, Progress()) as results,
    ):
        return list(results)


def test_a_model_decodes_alike(sucre, workspace, contents):
    decode = "decode --corpus demo-train --model demo.sucre --run r --all-links"
    shutil.copy("sucre.db", "alone.db")
    sucre.ok(f"{decode} --db alone.db")
    sucre.ok(f"{decode} --jobs 2")
    assert contents("sucre.db") == contents("alone.db")


def test_a_password_in_a_schedulers_address_is_not_shown():
    with pytest.raises(SucreError, match="no user or password") as refusal:
        Workers(scheduler="tcp://me:SECRET@127.0.0.1:8786")
    assert "SECRET" not in str(refusal.value)


def test_a_table_is_the_same_though_long_documents_are_not_sent(sucre, in_file, monkeypatch):
    extract, out = "extract soon --corpus c --out links.csv --db", "links.csv"
    sucre.ok(extract, in_file)
    alone, fetched, fetch = Path(out).read_bytes(), [], Fetcher.document
    monkeypatch.setattr(feature_tables, "_SENT_BYTES", len(alone) // DOCUMENTS)
    monkeypatch.setattr(Fetcher, "document", lambda *both: fetched.append(both) or fetch(*both))
    sucre.ok(extract, in_file, "--jobs", 2)
    assert Path(out).read_bytes() == alone
    assert 0 < len(fetched) < DOCUMENTS


def test_a_table_of_a_corpus_that_changed_is_refused(sucre, start, in_file, folder):
    place = ("sucre.jobs.extract.Extraction.__init__", 1)
    extract = start("extract soon --corpus c --out t.csv --jobs 2 --db", in_file, pause_after=place)
    sucre.ok("sql --write", "DELETE FROM markable WHERE id = 1", "--db", in_file)
    assert extract.go_on().outcome() == (1, ["corpus 'c' changed meanwhile; extract again"])
    assert not list(folder.iterdir())


def test_each_worker_has_one_thread_and_unpacks_its_task_once(in_file, folder, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    pids, limits = zip(*in_two_jobs(in_file, work.Watched(work.thread_limit, folder)), strict=True)
    assert set(limits) == {"1"} and os.getpid() not in pids
    assert sorted(map(int, Path("unpacked").read_text().split())) == sorted(set(pids))
    assert len(set(pids)) == 2


def test_a_worker_may_reach_the_server_by_another_address(on_server, monkeypatch):
    url = sa.make_url(on_server)
    monkeypatch.setenv("SUCRE_WORKER_POSTGRES", f"{url.host}:{url.port or 5432}")
    with closing(Database(on_server)) as database, socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # ours, and not listening
        database.url = database.url.set(host="127.0.0.1", port=reserved.getsockname()[1])
        assert PickledTask.of(database, Task(Fetcher, lambda each: each.features["id"])).run(3) == 3


def test_the_first_documents_error_comes_back(in_file):
    with pytest.raises(FileError, match=r"^mine.ptb:3: no tree for document 1$"):
        in_two_jobs(in_file, work.refuse)
    with pytest.raises(ZeroDivisionError) as caught:
        in_two_jobs(in_file, work.crash)
    assert "in crash" in caught.value.__notes__[0]


def test_a_dead_worker_leaves_a_run_to_resume(
    sucre, in_file, folder, contents, untroubled, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(runs, "BatchTask", work.watched_tasks(folder, fatal=7))
        assert "worker process died" in sucre.refusal(DECODE, "--jobs", 2, "--db", in_file)
    assert "6 of its documents are done" in sucre(DECODE, "--db", in_file).err
    assert contents(in_file) == untroubled[DECODE]


def test_only_a_few_results_wait_at_a_time():
    class Instant:
        submitted = 0

        def size(self):
            return 2

        def submit(self, document_id):
            self.submitted += 1
            (future := Future()).set_result(document_id)
            return future

        def wait(self, future):
            pass

    executor, taken = Instant(), []
    for futures in workers._finished(executor, range(100), together=True):
        assert executor.submitted - len(taken) <= 2 * workers.PENDING_PER_WORKER * executor.size()
        taken += [future.result() for future in futures]
    assert taken == list(range(100))


def test_the_missing_extra_is_named(sucre, on_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "sucre[dask]" in sucre.refusal(f"{DECODE} --scheduler unused --db", on_server)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{DECODE} --scheduler ''", "an address"),
        (f"{DECODE} --jobs 0", "from 1 to"),
        (f"{DECODE} --jobs 2 --scheduler unused", "not both"),
        (f"{DECODE} --scheduler unused", "PostgreSQL, or use --jobs"),
        ("annotate --corpus c --scheduler unused", "PostgreSQL, or use --jobs"),
        ("extract soon --corpus c --out t.csv --scheduler unused", "PostgreSQL, or use --jobs"),
        ("extract soon --corpus c --out t.csv --engine sql --jobs 2", "one query"),
        ("annotate --corpus c --jobs 2 --db :memory:", "not in memory"),
    ],
    ids=range(8),
)
def test_refusals(command, cause, sucre, in_file, folder, contents, untroubled, monkeypatch):
    monkeypatch.setenv("SUCRE_DB", in_file)
    assert cause in sucre.refusal(command)
    assert contents(in_file) == untroubled[LOAD] and not list(folder.iterdir())
