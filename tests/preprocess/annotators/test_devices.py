import pytest

from sucre import resolve_many
from sucre.corpus.errors import SucreError
from sucre.preprocess.annotators import devices, encoders, vectors
from sucre.preprocess.annotators.devices import check_device, choose_device
from sucre.resolver.model import read_model
from sucre.resources import DEMO_FOLDER
from tests.preprocess.annotators.test_vectors import save_encoder

torch = pytest.importorskip("torch", reason="the vectors extra is not installed")

COMMANDS = [
    "annotate --corpus demo-dev --vectors encoder",
    "decode --corpus demo-dev --model reads.sucre --run new",
    "train --corpus demo-train --from reads.sucre --out new.sucre",
    "explain --run reads --markable {markable}",
    "explain --corpus demo-dev --model reads.sucre --markable {markable}",
    "report --run reads --no-testbed",
    "report --run reads --no-reasons",
    "testbed --run reads",
    "testbed --corpus demo-dev --model reads.sucre",
    "try m1h.lemma==m2h.lemma --run reads",
    "suggest --run reads --out new.fdl",
]


@pytest.fixture
def gpus(monkeypatch):
    def install(cuda=0, mps=False):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)

    return install


@pytest.fixture
def encoder(workspace, monkeypatch):
    """It is pinned, so that the model reads.sucre has its vectors computed on the way."""
    name = save_encoder(workspace / "encoder", layers=2)
    monkeypatch.setitem(encoders.PINS, name, encoders.Pin("0" * 40, 1))
    model = read_model(workspace / "demo.sucre")
    model.description.encoder = name
    with (workspace / "reads.sucre").open("wb") as out:
        model.write(out)
    return name


def test_the_default_is_a_gpu_where_there_is_one(gpus):
    for machine, default in [({}, "cpu"), ({"cuda": 2}, "cuda:0"), ({"mps": True}, "mps")]:
        gpus(**machine)
        assert (choose_device(None), choose_device("cpu")) == (default, "cpu")


def test_an_absent_gpu_is_refused_with_the_devices_that_there_are(gpus):
    gpus(cuda=2)
    assert [choose_device(name) for name in ("cuda", "cuda:1")] == ["cuda", "cuda:1"]
    for name in ("cuda:2", "mps"):
        with pytest.raises(SucreError, match=f"no device '{name}'.*cuda:0 or cuda:1 or cpu$"):
            check_device(name)
        check_device(name, is_local=False)


@pytest.mark.parametrize("name", ["gpu", "", "CUDA", "cuda:", "cuda:-1", "cuda:01", "cpu\n", 0])
def test_a_bad_name_is_refused_even_for_a_cluster(name):
    with pytest.raises(SucreError, match="use cpu, cuda, cuda:N or mps"):
        check_device(name, is_local=False)


@pytest.mark.parametrize("command", [*COMMANDS, "serve"])
def test_a_command_refuses_an_absent_gpu_before_any_work(command, sucre, workspace, gpus):
    gpus()
    message = sucre.refusal(command.format(markable=1), "--device", "cuda")
    assert "finds no device 'cuda'" in message and message.count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_computes_vectors_on_its_device(command, sucre, encoder, monkeypatch):
    sucre.ok("decode --corpus demo-dev --model reads.sucre --run reads --device cpu")
    asked = set()

    def full(name, download, device, quick):
        asked.add(device)
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB\nMore.")

    monkeypatch.setattr(devices, "_gpus", lambda: ["cuda:0", "cuda:1"])
    monkeypatch.setattr(vectors, "open_encoder", full)
    markable = max(second for _, second in sucre.links("reads"))
    *_, notes = sucre(command.format(markable=markable), "--device", "cuda:1")
    assert asked == {"cuda:1"}
    assert "the GPU ran out of memory" in notes and "More." not in notes


@pytest.mark.parametrize(("stored", "quick"), [("quick_vectors", True), ("older", False)])
def test_a_run_is_replayed_with_the_vectors_it_had(stored, quick, sucre, encoder, monkeypatch):
    sucre.ok("decode --corpus demo-dev --model reads.sucre --run reads")
    sucre.ok(
        "sql --write", f"UPDATE run SET options = replace(options, 'quick_vectors', '{stored}')"
    )
    asked, annotate = set(), vectors.VectorAnnotator.annotate

    def watched(self, documents):
        asked.add(self.quick)
        annotate(self, documents)

    monkeypatch.setattr(vectors.VectorAnnotator, "annotate", watched)
    sucre.ok("report --run reads")
    assert asked == {quick}


def test_resolve_computes_vectors_on_its_device(sucre, gpus, monkeypatch):
    pytest.importorskip("en_core_web_sm", reason="spaCy's English pipeline is not installed")
    command, asked = ("resolve", DEMO_FOLDER / "dev.conllu", "--model", "en-vectors"), set()
    gpus()
    assert "finds no device 'cuda'" in sucre.refusal(*command, "--device", "cuda")

    def full(name, download, device, quick):
        asked.add(device)
        raise torch.OutOfMemoryError("CUDA out of memory.")

    gpus(cuda=2)
    monkeypatch.setattr(vectors, "open_encoder", full)
    assert "the GPU ran out of memory" in sucre(*command, "--device", "cuda:1").err
    assert "the GPU ran out" in next(resolve_many(["Go."], "en-vectors", device="cuda:0")).error
    assert asked == {"cuda:0", "cuda:1"}


def test_workers_are_told_the_device_and_give_the_same_vectors(sucre, encoder, monkeypatch):
    command = f"annotate --corpus demo-dev --vectors {encoder} --device"
    query = "SELECT hex(vectors), hex(attention) FROM sentence_vector ORDER BY sentence_id"
    sucre.ok(command, "cpu")
    in_batches = sucre.rows(query)
    sucre.ok(command, "cpu", "--jobs", "2")
    assert in_batches and sucre.rows(query) == in_batches
    monkeypatch.setattr(devices, "_gpus", lambda: ["cuda:99"])  # in this process only
    assert "finds no device 'cuda:99'" in sucre.refusal(command, "cuda:99", "--jobs", "2")


def test_another_error_is_not_taken_for_a_full_gpu():
    with pytest.raises(RuntimeError, match="shapes"), devices.reporting_memory():
        raise RuntimeError("the shapes differ")
