from contextlib import closing

import numpy as np
import pytest

from sucre.corpus.attention import ATTENTION, Attention
from sucre.corpus.document import Markable, markable_table
from sucre.corpus.errors import SucreError
from sucre.corpus.links import Links
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.formats.registry import ReadOptions, read_documents
from sucre.learning.neural.vector_layer import link_attention, link_vectors
from sucre.preprocess.annotators import encoders
from sucre.preprocess.annotators.vectors import VectorAnnotator
from sucre.preprocess.prepare import prepare
from sucre.resolver.model import read_model
from sucre.resolver.text import TextResolver
from sucre.resources import DEMO_FOLDER, MODELS

torch = pytest.importorskip("torch", reason="the vectors extra is not installed")
transformers = pytest.importorskip("transformers", reason="the vectors extra is not installed")

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", "cat", "saw", "##s", "."]
WINDOW, WIDTH = 16, 8
STORY = "1 The\n2 dog\n3 saw\n4 cats\n\n1 The\n2 cat\n2.1 _\n3 saw\n"


def save_encoder(folder, layers):
    """A tiny random BERT. With no layers, a piece's vector depends on that piece alone."""
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        hidden_size=WIDTH,
        num_hidden_layers=max(layers, 1),
        num_attention_heads=1,
        intermediate_size=WIDTH,
        max_position_embeddings=WINDOW,
        initializer_range=1.0,
    )
    model = transformers.BertModel(config)
    if not layers:
        attention = model.encoder.layer[0].attention.output.dense
        for weights in (model.embeddings.position_embeddings.weight, attention.weight):
            torch.nn.init.zeros_(weights)
    model.save_pretrained(folder)
    (vocabulary := folder / "vocab.txt").write_text("\n".join(PIECES))
    transformers.BertTokenizer(str(vocabulary), model_max_length=WINDOW).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def contextual(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("contextual"), layers=2)


@pytest.fixture(scope="module")
def static(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("static"), layers=0)


@pytest.fixture
def vectors(read):
    def of(encoder, words):
        document = read(" ".join(words), "string")
        VectorAnnotator(encoder)(document)
        return document.words["vector"].astype(float)

    return of


@pytest.fixture
def loaded(sucre, db, tmp_path):
    rows = (line and "\t".join([*line.split(), *"_" * 8]) for line in STORY.split("\n"))
    (tmp_path / "story.conllu").write_text("\n".join(rows))
    sucre.ok("load --corpus story", tmp_path / "story.conllu", "--db", db)
    return db


def stored(address):
    with closing(Database(address)) as database, database.read() as connection:
        [document] = corpora.find_corpus(connection, "story").document_ids()
        return Fetcher(connection, vectors=True).document(document)


@pytest.mark.parametrize("length", [1, WINDOW - 3, WINDOW - 2, WINDOW - 1, 100])
def test_the_windows_give_every_word_its_own_vector(vectors, static, length):
    words = ["the", "dog", "saw", "cats", "zebra"]
    alone = {word: vectors(static, [word])[0] for word in words}
    text = np.random.default_rng(length).choice(words, length).tolist()
    assert len({each.tobytes() for each in alone.values()}) == len(words)
    assert vectors(static, text) == pytest.approx(np.array([alone[w] for w in text]), abs=0.05)


def test_a_vector_depends_on_the_words_around_it(vectors, contextual):
    assert (
        abs(vectors(contextual, ["the", "dog"]) - vectors(contextual, ["cat", "dog"]))[1].max()
        > 0.1
    )


def test_vectors_come_back_from_the_database_as_they_were_made(sucre, loaded, contextual, static):
    for encoder in (static, contextual):
        sucre.ok("annotate --corpus story --vectors", encoder, "--db", loaded)
        document = stored(loaded)
        found = document.words["vector"]
        assert document.features["encoder"] == encoder
        assert found.any(axis=1).tolist() == (~document.words["empty"]).tolist()
        VectorAnnotator(encoder)(document)
        assert np.array_equal(found, document.words["vector"])


def test_a_missing_encoder_gets_one_message_and_changes_nothing(sucre, loaded, tmp_path):
    absent = tmp_path / "absent"
    message = sucre.refusal("annotate --corpus story --vectors", absent, "--db", loaded)
    assert f"cannot load the encoder '{absent}'" in message
    assert message.count("\n") == 1
    assert sucre.rows("SELECT count(*) FROM sentence_vector", "--db", loaded) == [("0",)]


@pytest.fixture
def hub(static, monkeypatch):
    """Stands in for the hub and its local cache. Lists the downloads."""
    downloads = []

    def offline(load):
        def from_pretrained(name, local_files_only=False, **options):
            if not local_files_only:
                downloads.append(name)
            elif name not in (static, "someone/cached"):
                raise OSError("not in the cache")
            return load(static, local_files_only=True, **options)

        return from_pretrained

    for kind in (transformers.AutoTokenizer, transformers.AutoModel):
        monkeypatch.setattr(kind, "from_pretrained", offline(kind.from_pretrained))
    return downloads


def test_the_encoder_of_a_model_is_downloaded_only_if_trusted(hub, static, workspace):
    def resolve(encoder, *trust):
        model = read_model(workspace / "demo.sucre")
        model.description.encoder = encoder
        with (workspace / "other.sucre").open("wb") as out:
            model.write(out)
        document = next(read_documents([DEMO_FOLDER / "dev.conllu"], ReadOptions(), print))
        document = prepare(document, "en")
        document.features["annotation"] = model.description.annotation
        TextResolver(workspace / "other.sucre", trust)([document], Progress())
        return document.words["vector"].shape[1]

    assert resolve(static) == resolve("someone/cached") == WIDTH
    with pytest.raises(SucreError, match=r"not on this machine.*--trust someone/new"):
        resolve("someone/new", "someone")
    assert not hub
    assert resolve("someone/new", "someone/new") == WIDTH
    assert set(hub) == {"someone/new"}


def test_a_model_reads_the_vectors_that_it_was_trained_on(sucre, workspace, contextual, static):
    sucre.ok("annotate --corpus demo-train --vectors", contextual)
    train = "train --corpus demo-train --features soon --param epochs=1 --param rounds=5"
    sucre.ok(f"{train} --markables detected --out with.sucre")
    sucre.ok(f"{train} --markables detected --out spread.sucre --jobs 2")
    assert (workspace / "spread.sucre").read_bytes() == (workspace / "with.sucre").read_bytes()
    sucre.ok(f"{train} --no-vectors --out without.sucre")
    decode = "decode --corpus demo-dev --run new --replace --all-links --model"
    sucre.ok(decode, "without.sucre")
    for _ in ("with no vectors", "with another encoder's"):
        assert f"--vectors {contextual}" in sucre.refusal(decode, "with.sucre")
        sucre.ok("annotate --corpus demo-dev --vectors", static)
    sucre.ok("annotate --corpus demo-dev --vectors", contextual)
    sucre.ok(decode, "with.sucre")
    anaphor = max(second for _, second in sucre.links("new"))
    assert "(vectors)" in sucre.ok(f"explain --run new --markable {anaphor}")

    def confidences():
        detected = sucre.rows(
            "SELECT confidence FROM markable WHERE run_id IS NOT NULL ORDER BY id"
        )
        return detected, [confidence for _, confidence in sucre.links("new").values()]

    before = confidences()
    sucre.ok("sql --write", "UPDATE sentence_vector SET vectors = zeroblob(length(vectors))")
    sucre.ok(decode, "with.sucre")
    assert all(ours != theirs for ours, theirs in zip(before, confidences(), strict=True))


def test_attention_is_the_encoders_own_summed_over_a_words_pieces(read, contextual):
    document = read("the dog saw cats . the", "string")
    VectorAnnotator(contextual)(document)
    tokenizer, model = encoders.load_encoder(contextual, True)
    ids = tokenizer("the dog saw cats . the", return_tensors="pt")["input_ids"]
    layers = model(ids, output_attentions=True).attentions
    offsets, weights = Attention.from_column(document.words[ATTENTION])
    for head, layer in enumerate(layers):
        from_dog = layer[0, 0, 2, 1:-1].detach().float().numpy()
        by_word = np.bincount([0, 1, 2, 3, 3, 4, 5], from_dog)
        by_word[1] = 0
        assert weights[1, :, head] == pytest.approx(np.sort(by_word)[::-1][:4], abs=0.01)
        assert offsets[1, 0, head] == by_word.argmax() - 1


def test_a_links_attention_reaches_the_antecedents_head_and_span(read):
    document = read("the dog saw it", "string")
    document.markables = markable_table([Markable(0, 1, 1), Markable(3, 3, 3)])
    offsets, weights = np.zeros((2, 4, 4, 1))
    offsets[3, :, 0], weights[3, :, 0] = [-3, -2, -1, 0], [0.4, 0.2, 0.1, 0]
    offsets[1, 0], weights[1, 0] = 2, 0.3
    document.words[ATTENTION] = Attention(offsets, weights).column()
    [found] = link_attention(document, Links(np.array([0]), np.array([1]))).astype(float)
    assert np.expm1(4 * found) * 0.02 == pytest.approx([0.2, 0.6, 0.3], rel=0.02)


def test_a_zero_is_read_through_its_verb_and_a_document_may_have_no_markables(read):
    document = read("Ana sang ∅ again", "string")
    document.words["governor"] = np.array([1, -1, 1, 1])
    document.words["vector"] = np.array([[1], [2], [0], [4]], dtype=np.float16)
    offsets, weights = np.zeros((2, 4, 4, 1))
    offsets[1, 0], weights[1, 0] = -1, 0.5
    document.words[ATTENTION] = Attention(offsets, weights).column()
    document.markables = markable_table([Markable(0, 0, 0), Markable(2, 2, 2)])
    found = link_vectors(document, Links(np.array([0]), np.array([1])), attention=True)
    assert found.table[1].tolist() == [2, 2, 2] and found.attention[0, 0] > 0

    nothing = np.zeros(0, dtype=int)
    document.markables = markable_table([])
    assert link_vectors(document, Links(nothing, nothing), True).attention.shape == (0, 3)


def test_a_corpus_without_attention_still_trains_but_cannot_serve_a_model_that_reads_it(
    sucre, workspace, contextual
):
    sucre.ok("annotate --corpus demo-train --vectors", contextual)
    train = "train --corpus demo-train --features soon --param epochs=1 --param rounds=5 --out"
    sucre.ok(train, "with.sucre")
    assert "lacks the vectors" in sucre.refusal(train, "both.sucre", "--corpus", "demo-dev")
    sucre.ok("sql --write", "UPDATE sentence_vector SET attention = NULL")
    sucre.ok(train, "without.sucre")
    decode = "decode --corpus demo-train --run new --model"
    assert "reads attention weights" in sucre.refusal(decode, "with.sucre")
    sucre.ok(decode, "without.sucre")


def test_only_a_shipped_model_fetches_its_pinned_encoder_unasked(
    hub, sucre, workspace, static, monkeypatch
):
    monkeypatch.setitem(encoders.PINS, "someone/pinned", encoders.Pin("0123456789" * 4, 7))
    model = read_model(workspace / "demo.sucre")
    model.description.encoder = "someone/pinned"
    with (path := workspace / "other.sucre").open("wb") as out:
        model.write(out)
    decode = "decode --corpus demo-dev --run new --replace --model other.sucre"
    assert "--trust someone/pinned" in sucre.refusal(decode)
    assert not hub
    monkeypatch.setitem(MODELS, "other", path)
    code, _, notes = sucre(decode)
    assert not code and "Downloading the encoder someone/pinned (revision 0123456, 7 MB)" in notes
    assert set(hub) == {"someone/pinned"}
