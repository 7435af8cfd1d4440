"""--scheduler gives what one process gives, whichever workers die."""

import socket
from contextlib import closing
from itertools import groupby
from pathlib import Path
from shlex import quote
from signal import SIGINT, SIGKILL

import pytest

from sucre.execution import runs
from sucre.execution.tasks import BatchTask
from tests.faults import work
from tests.faults.dask_cluster import DaskCluster
from tests.faults.story import DECODE, LOAD, with_password
from tests.faults.victim import PATIENCE, wait_until

distributed = pytest.importorskip("distributed", reason="the extra `dask` is not installed")

MID_RUN = ("sucre.execution.cluster.Cluster.save", 1)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(DaskCluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.add_worker()
        cluster.add_worker()
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
        yield client


@pytest.fixture
def run(sucre, cluster, client, on_server):
    """Runs a command on the cluster."""
    return lambda line: sucre(line, "--db", on_server, "--scheduler", cluster.address)


def test_workers_unpack_once_and_store_the_run(
    run, on_server, contents, untroubled, folder, monkeypatch
):
    monkeypatch.setattr(runs, "BatchTask", work.watched_tasks(folder))
    monkeypatch.setattr(BatchTask, "save", lambda *_: pytest.fail("the workers should store"))
    assert run(DECODE).code == 0
    assert contents(on_server) == untroubled[DECODE]
    pids = Path("unpacked").read_text().split()
    assert 0 < len(pids) == len(set(pids))


def test_an_experiment_gives_the_same_figures_and_needs_no_server(sucre, cluster, client, in_file):
    Path("near.fdl").write_text("m2.mrknum - m1.mrknum")
    line = f"experiment soon near.fdl --corpus c --classifier tree --db {quote(in_file)}"
    assert sucre.ok(line, "--scheduler", cluster.address) == sucre.ok(line)


def test_a_worker_is_killed_midway(
    run, cluster, on_server, contents, untroubled, folder, monkeypatch
):
    monkeypatch.setattr(runs, "BatchTask", work.watched_tasks(folder, fatal=7))
    outcome = run(DECODE)
    cluster.add_worker()
    assert outcome.code == 0 and Path("died").exists()
    assert contents(on_server) == untroubled[DECODE]


@pytest.mark.parametrize("out", ["links.parquet", "links.svm", "markables.csv"])
def test_a_table_is_the_same(out, sucre, run, on_server):
    Path("mine.fdl").write_text('include "soon"\nhead: m1h.lemma\nmarkable first: mb.string\n')
    extract = f"extract mine.fdl --corpus c --level {out.partition('s.')[0]} --out"
    sucre.ok(f"{extract} alone-{out} --db", on_server)
    assert run(f"{extract} {out}").code == 0
    assert Path(out).read_bytes() == Path(f"alone-{out}").read_bytes()


def test_annotation_is_the_same(sucre, run, on_server, in_file, contents, untroubled, folder):
    query = "SELECT name, sentence_id, string FROM word JOIN document d ON d.id = document_id"
    for (name, _), rows in groupby(sucre.rows(query, "--db", in_file), lambda row: row[:2]):
        with Path(f"{name}.ptb").open("a") as trees:
            print("(ROOT (S", *(f"(X {string})" for *_, string in rows), "))", file=trees)
    annotate = f"annotate --corpus c --trees {quote(str(folder))}"
    sucre.ok(annotate, "--db", in_file)
    assert run(annotate).code == 0
    assert contents(on_server) == contents(in_file) != untroubled[LOAD]


@pytest.mark.parametrize(("signal", "status"), [(SIGINT, 130), (SIGKILL, -SIGKILL)])
def test_an_interrupted_command_leaves_nothing_on_the_cluster(
    signal, status, start, run, cluster, client, on_server, contents, untroubled
):
    def held():
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        tasks = client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks))
        return "sucre" in f"{plugins} {tasks}"

    decode = start(DECODE, "--db", on_server, "--scheduler", cluster.address, pause_after=MID_RUN)
    assert held()
    assert decode.signal(signal).outcome() == (status, [])
    wait_until(lambda: not held())
    assert "Resuming" in run(DECODE).err
    assert contents(on_server) == untroubled[DECODE]


def test_no_task_name_or_log_shows_the_password(sucre, cluster, client, on_server, folder):
    url, password = with_password(on_server)
    line = "annotate --corpus c --scheduler", cluster.address, "--db", url, "--trees", folder
    message = sucre.refusal(*line)
    history = client.run_on_scheduler(lambda dask_scheduler: str(dask_scheduler.transition_log))
    assert "has no trees for" in message and "sucre-document" in history
    assert "has no trees for" in cluster.log.read_text()
    assert password not in message + history + cluster.log.read_text()


def test_workers_of_another_release_are_refused(run, monkeypatch):
    monkeypatch.setattr("sucre.execution.cluster._RELEASE", "99")
    assert "not 99; install the same release" in run(DECODE).err


def test_a_worker_joins_late_and_the_scheduler_goes_away(
    sucre, on_server, contents, untroubled, tmp_path, monkeypatch
):
    from sucre.execution.cluster import Cluster

    begin, save = Cluster.__init__, Cluster.save

    def begin_with_no_worker(self, client, *arguments):
        begin(self, client, *arguments)
        client._timeout = 0.1  # how long it tries to get the scheduler back
        own.add_worker()

    def save_once(*arguments):
        save(*arguments)
        own.close()

    monkeypatch.setattr(Cluster, "__init__", begin_with_no_worker)
    monkeypatch.setattr(Cluster, "save", save_once)
    monkeypatch.setattr("sucre.execution.cluster._RECOUNT_SECONDS", PATIENCE)
    with closing(DaskCluster(tmp_path)) as own:
        message = sucre.refusal(DECODE, "--db", on_server, "--scheduler", own.address)
    assert "no workers yet" in message
    assert message.endswith(f"lost the Dask cluster at {own.address}\n")
    assert "Resuming" in sucre(DECODE, "--db", on_server).err
    assert contents(on_server) == untroubled[DECODE]


def test_a_lost_scheduler_is_one_line(start, on_server, tmp_path):
    with closing(DaskCluster(tmp_path)) as own:
        own.add_worker()
        decode = start(DECODE, "--db", on_server, "--scheduler", own.address, pause_after=MID_RUN)
    status, lines = decode.go_on().outcome()
    lines = [line for line in lines if "no workers yet" not in line]
    assert (status, lines) == (1, [f"lost the Dask cluster at {own.address}"])


@pytest.fixture
def pause(client, monkeypatch):
    """Makes workers run out of memory, once they have been given documents."""
    from sucre.execution.cluster import Cluster

    def set_limit(limit, dask_worker):
        dask_worker.memory_manager.memory_limit = limit

    def pause(workers):
        def pause_and_wait(*arguments):
            client.run(set_limit, 1, workers=workers)
            wait(*arguments)

        # Until Dask notices, they only begin no task.
        client.run(lambda dask_worker: setattr(dask_worker.state, "nthreads", 0), workers=workers)
        monkeypatch.setattr(Cluster, "wait", pause_and_wait)

    wait = Cluster.wait
    monkeypatch.setattr("sucre.execution.cluster._CHECK_SECONDS", 0.1)
    monkeypatch.setattr("sucre.execution.cluster._PAUSED_SECONDS", 0.3)
    yield pause
    client.run(lambda dask_worker: setattr(dask_worker.state, "nthreads", 1))
    client.run(set_limit, 2**40)


def test_a_paused_workers_documents_go_to_the_others(
    pause, run, client, on_server, contents, untroubled
):
    address = min(client.nthreads())
    pause([address])
    code, _, notes = run(DECODE)
    assert code == 0 and notes.count(f"{address} is near its memory limit") == 1
    assert contents(on_server) == untroubled[DECODE]


def test_the_job_stops_when_every_worker_has_paused(pause, run, client):
    pause(list(client.nthreads()))
    code, _, message = run(DECODE)
    assert code == 1 and "higher --memory-limit" in message


def test_an_unreachable_scheduler(sucre, on_server, monkeypatch):
    monkeypatch.setattr("sucre.execution.cluster._CONNECT_SECONDS", 0.1)
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        [message] = sucre.refusal(DECODE, "--db", on_server, "--scheduler", address).splitlines()
    assert message.startswith(f"cannot reach the Dask scheduler at {address}")
