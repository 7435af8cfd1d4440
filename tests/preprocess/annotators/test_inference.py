from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from sucre.corpus.attention import ATTENTION, TARGETS, Attention
from sucre.preprocess.annotators import encoders, vectors
from sucre.preprocess.annotators.vectors import VectorAnnotator

torch = pytest.importorskip("torch", reason="the vectors extra is not installed")
transformers = pytest.importorskip("transformers", reason="the vectors extra is not installed")

from sucre.preprocess.annotators.inference.encoder import FloatEncoder  # noqa: E402
from sucre.preprocess.annotators.inference.packed import CALIBRATION_TEXT, PackedEncoder  # noqa: E402
from sucre.preprocess.annotators.inference.pooling import strongest_targets  # noqa: E402
from sucre.preprocess.annotators.inference.quantised import QuantisedLinear  # noqa: E402

WORDS = sorted(set(filter(str.isalpha, CALIBRATION_TEXT.lower().split())))
PIECES = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "##s", *WORDS]
WINDOW, WIDTH, DEPTH = 128, 64, 12

needs_vnni = pytest.mark.skipif(
    not getattr(torch.cpu, "get_capabilities", dict)().get("avx512_vnni"),
    reason="8-bit weights need AVX-512 VNNI",
)


def random_model(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind,
        **sizes,
        vocab_size=len(PIECES),
        intermediate_size=WIDTH,
        max_position_embeddings=WINDOW + 2,
        initializer_range=0.08,
        pad_token_id=1,
    )
    model = transformers.AutoModel.from_config(config, attn_implementation="eager")
    return model.eval().requires_grad_(False)


@pytest.fixture(params=["floats", pytest.param("integers", marks=needs_vnni)])
def annotator(request, tmp_path, monkeypatch):
    random_model("roberta").save_pretrained(tmp_path)
    (vocabulary := tmp_path / "vocab.txt").write_text("\n".join(PIECES), "utf-8")
    transformers.BertTokenizer(str(vocabulary), model_max_length=WINDOW).save_pretrained(tmp_path)
    if request.param == "integers":
        monkeypatch.setitem(encoders.PINS, str(tmp_path), encoders.Pin("0" * 40, 1))
    _, encoder = encoders.open_encoder(str(tmp_path), True, "cpu")
    assert isinstance(encoder, PackedEncoder) == (request.param == "integers")
    return VectorAnnotator(str(tmp_path), device="cpu")


@pytest.fixture
def documents(read):
    random, words = np.random.default_rng(0), [*WORDS, *(f"{word}s" for word in WORDS[:9])]
    lengths = [1, 30, 7, 300, 2, 45, 100, 30, *[20] * 20]
    found = [read(" ".join(random.choice(words, length)), "string") for length in lengths]
    found[4].words["empty"] = np.ones(2, dtype=bool)
    return found


def windows(*lengths):
    random = np.random.default_rng(0)
    return [random.integers(2, len(PIECES), length).tolist() for length in lengths]


def test_a_document_gets_the_same_bits_alone_and_among_others(annotator, documents):
    together, backwards = deepcopy(documents), deepcopy(documents)
    annotator.annotate(together)
    annotator.annotate(backwards[::-1])
    for alone, *others in zip(documents, together, backwards, strict=True):
        annotator(alone)
        assert alone.words["vector"].any(axis=1).tolist() == (alone.words["empty"] != 1).tolist()
        for other in others:
            assert np.array_equal(alone.words["vector"], other.words["vector"])
            assert np.array_equal(alone.words[ATTENTION], other.words[ATTENTION])


def test_batches_are_shared_and_bounded(annotator, documents, monkeypatch):
    _, encoder = encoders.open_encoder(annotator.encoder, True, "cpu")
    encode, batches = type(encoder).__call__, []

    def recorded(self, batch):
        batches.append([*map(len, batch)])
        return encode(self, batch)

    monkeypatch.setattr(type(encoder), "__call__", recorded)
    annotator.annotate([])
    annotator.annotate(documents)
    assert 1 < len(batches) < len(documents) / 4
    assert max(map(sum, batches)) <= vectors._BATCH_SUBWORDS


@pytest.mark.parametrize(
    "kind", ["bert", "roberta", "xlm-roberta", "electra", "distilbert", "mpnet"]
)
def test_stopping_at_the_last_layer_that_is_read_changes_nothing(kind):
    model, [window] = random_model(kind), windows(9)
    whole = model(torch.tensor([window]), output_hidden_states=True, output_attentions=True)
    [found] = FloatEncoder(model, "cpu", torch.float32)([window])
    assert torch.equal(found.states, torch.cat(whole.hidden_states[7:12]).mean(0))
    assert torch.equal(torch.stack(found.attention), torch.cat(whole.attentions[3:11]))


@needs_vnni
@pytest.mark.parametrize("kind", ["roberta", "xlm-roberta"])
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_packed_windows_in_integers_are_close_to_the_models_own(kind, precision):
    model, (sample, *batch) = random_model(kind), windows(70, 3, 120, 40)
    packed = PackedEncoder(model, sample, precision)(batch)
    for found, exact in zip(packed, FloatEncoder(model, "cpu", torch.float32)(batch), strict=True):
        assert (found.states - exact.states).norm() < 0.03 * exact.states.norm()
        ours, theirs = torch.stack(found.attention), torch.stack(exact.attention)
        assert (ours - theirs).norm() < 0.03 * theirs.norm()


@needs_vnni
@pytest.mark.parametrize("after_gelu", [False, True])
def test_a_huge_channel_does_not_drown_the_others(after_gelu):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(WIDTH, 16).requires_grad_(False), torch.randn(200, WIDTH)
    rows = torch.nn.functional.gelu(rows) if after_gelu else rows
    rows[:, 0], layer.weight[:, 0] = 100 * torch.rand(200), layer.weight[:, 0] / 30
    quantised, exact = QuantisedLinear(layer, after_gelu=after_gelu), layer(rows[100:])
    quantised(rows[:100])
    assert (quantised(rows[100:]) - exact).norm() < 0.04 * (exact - exact.mean(0)).norm()


@pytest.mark.parametrize("length", [1, 3, 40, 384])
def test_the_strongest_targets_are_those_of_a_plain_sort(length):
    random = np.random.default_rng(length)
    words = np.cumsum(random.random(length) < 0.7) + 5
    word_of, sources = np.array([-1, *words, -1]), np.unique(words, return_index=True)[1] + 1
    layers = torch.tensor(random.normal(0, 3, (3, 4, length + 2, length + 2))).float().softmax(-1)
    offsets, weights = strongest_targets(list(layers), sources, word_of)
    by_word = layers.flatten(0, 1)[:, sources].numpy() @ np.equal.outer(word_of, range(400))
    by_word[:, range(len(sources)), word_of[sources]] = 0
    by_word = by_word.transpose(1, 2, 0)
    assert np.allclose(weights, -np.sort(-by_word, axis=1)[:, :TARGETS], atol=1e-5)
    targets = word_of[sources, None, None] + offsets
    assert np.allclose(weights, np.take_along_axis(by_word, targets, 1), atol=1e-5)


class OneDevice(torch.overrides.TorchFunctionMode):
    """Makes the device `meta`, which holds no values, as strict as a GPU."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        given = [
            part for each in arguments for part in (each if type(each) in (list, tuple) else [each])
        ]
        tensors = [each for each in given if isinstance(each, torch.Tensor) and each.dim()]
        if function is torch.Tensor.cpu:
            return torch.ones(tensors[0].shape, dtype=tensors[0].dtype)
        assert len({each.device for each in tensors}) < 2, function
        return function(*arguments, **options or {})


def test_every_tensor_follows_the_models_device(documents, monkeypatch):
    encoder = FloatEncoder(random_model("roberta"), "meta", torch.float32)
    tokenizer = transformers.ByT5Tokenizer(model_max_length=WINDOW)
    monkeypatch.setattr(vectors, "open_encoder", lambda *_: (tokenizer, encoder))
    with OneDevice():
        VectorAnnotator("any")(document := documents[2])
    assert document.words["vector"].tolist() == [[1] * WIDTH] * len(document.words)
    assert ATTENTION in document.words


def test_older_runs_get_floats_and_a_last_window_of_full_size(annotator, documents, monkeypatch):
    short, long, sizes, encode = documents[1], documents[3], [], FloatEncoder._encode
    annotator(quick := deepcopy(short))

    def recorded(self, window):
        sizes.append(len(window))
        return encode(self, window)

    monkeypatch.setattr(FloatEncoder, "_encode", recorded)
    replace(annotator, quick=False).annotate([short, long])
    assert len(sizes) > 3 and set(sizes[1:]) == {WINDOW}
    ours, theirs = (Attention.from_column(each.words[ATTENTION]) for each in (short, quick))
    assert np.allclose(ours.weights, theirs.weights, atol=0.02)
    assert (ours.offsets == theirs.offsets).mean() > 0.8
