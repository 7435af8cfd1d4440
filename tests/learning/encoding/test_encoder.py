import numpy as np

from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from sucre.learning.encoding.encoder import TrainingMatrix
from sucre.learning.supervision import FOLDS
from tests.learning.documents import document_of

ROWS = 6


def frame_of(lemma):
    evaluator = Evaluator(document_of([(lemma, False, None)] * (ROWS + 1)))
    return evaluator.links(np.arange(ROWS), np.arange(ROWS) + 1)


def encode(lemmas, labels):
    """One document for each lemma, whose links all have one label."""
    collected = TrainingMatrix(compile_text("head: m1h.lemma").at("link"))
    for number, lemma in enumerate(lemmas):
        collected.add(frame_of(lemma), number % FOLDS)
    encoder, matrix, _ = collected.finish(np.repeat(labels, ROWS))
    return encoder, collected.held_out_encoder(encoder), matrix[::ROWS, 0]


def test_a_text_of_one_document_tells_that_document_nothing():
    encoder, _, values = encode(["own", "shared", "shared", "shared"], [True, False, False, True])
    assert np.isnan(values).tolist() == [True, False, False, False]
    assert encoder.encode(frame_of("own"))[0, 0] > 0


def test_a_document_sees_only_the_labels_of_others():
    _, _, values = encode(["it", "it"], [True, False])
    assert values[0] < 0 < values[1]


def test_held_out_documents_are_encoded_without_their_own_labels():
    _, blind, _ = encode(["own", "it", "it", "it", "it"], [True, False, False, False, True])
    assert np.isnan(blind.encode(frame_of("own"))).all()
    _, flipped, _ = encode(["own", "it", "it", "it", "own"], [True, False, False, False, True])
    assert blind.encode(frame_of("it")).tolist() == flipped.encode(frame_of("it")).tolist()


def test_a_given_encoder_can_be_kept_from_telling_a_document_its_own_labels():
    lemmas, labels = ["own", "shared", "shared"], [True, False, False]
    fitted, _, _ = encode(lemmas, labels)
    collected = TrainingMatrix(fitted.features, fitted)
    for number, lemma in enumerate(lemmas):
        collected.add(frame_of(lemma), number)
    _, matrix, folds = collected.finish(np.repeat(labels, ROWS))
    assert np.sign(matrix[::ROWS, 0]).tolist() == [1, -1, -1]
    collected.hide_local_texts(matrix, folds)
    assert np.isnan(matrix[::ROWS, 0]).tolist() == [True, False, False]
