"""The gradients are written by hand, so they are checked against small steps."""

import numpy as np
import pytest

from sucre.corpus.links import Links
from sucre.corpus.progress import Progress
from sucre.learning.boosted.training import Booster
from sucre.learning.encoding.bins import bin_cells, bin_edges
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural.network import ForwardPass, pack, unpack
from sucre.learning.neural.training import DocumentRows, initial_weights, train_network
from sucre.learning.neural.vector_layer import Vectors
from sucre.learning.ranker import pruner, pruner_training

ROWS = 12


def table(random, rows=ROWS):
    """A category, a number and a boolean with gaps."""
    columns = random.integers(0, 40, rows), random.normal(size=rows), random.integers(0, 2, rows)
    matrix = np.column_stack(columns).astype(np.float32)
    matrix[random.random(rows) < 0.2, 2] = np.nan
    return matrix


def assert_gradients(weights, forward, random):
    for name in weights:
        weights[name] = weights[name] + random.normal(0, 0.05, weights[name].shape)
    d_scores = random.normal(size=ROWS)
    gradients = forward().gradients(d_scores)
    assert gradients.keys() == weights.keys() - {"mean", "scale"}
    for name, gradient in gradients.items():
        step, totals = random.normal(0, 1e-6, gradient.shape), []
        for sign in (1, -2):
            weights[name] += sign * step
            totals.append(forward().scores @ d_scores)
        assert totals[0] - totals[1] == pytest.approx(2 * np.sum(gradient * step), rel=1e-3), name


@pytest.mark.parametrize("parts", [0, 2, 3])
def test_the_networks_gradients(parts):
    random = np.random.default_rng(parts)
    edges = bin_edges(matrix := table(random), [0])
    vectors = [Vectors(random.normal(size=(7, 5)), random.integers(0, 7, (parts, ROWS)))][:parts]
    weights, cells = initial_weights(edges, vectors, random), bin_cells(matrix, edges)

    def forward():
        return ForwardPass(weights, cells, vectors[0] if parts else None, np.random.default_rng(1))

    assert_gradients(weights, forward, random)


def test_packing_rounds_once_and_only_where_vectors_are_read():
    random = np.random.default_rng(0)
    weights = {"project": random.normal(size=(50, 4)), "hidden": random.normal(0, 1e-3, (9, 4))}
    once = unpack(packed := pack(weights))
    for name, matrix in weights.items():
        assert packed[name].dtype == np.int8
        assert abs(once[name] - matrix).max() <= abs(matrix).max() / 127
        assert unpack(pack(once))[name].tolist() == once[name].tolist()
    assert pack({"hidden": weights["hidden"]})["hidden"].tolist() == weights["hidden"].tolist()


def test_the_pruners_gradients():
    random = np.random.default_rng(0)
    matrices = table(random, 5), table(random, 5), table(random)
    *sides, pairs = (pruner.BinnedFeatures(None, bin_edges(matrix, [0])) for matrix in matrices)
    cells = [bin_cells(m, part.edges) for m, part in zip(matrices, [*sides, pairs], strict=True)]
    weights = pruner_training.initial_weights(sides, pairs, random)
    links = Links(*np.divmod(random.permutation(25)[:ROWS], 5))

    def forward():
        both = [pruner.Tower(weights, *each) for each in zip(pruner.TOWERS, cells, strict=False)]
        return pruner.ForwardPass(both, links, cells[2])

    assert_gradients(weights, forward, random)


def test_cells_are_those_of_a_search_in_the_edges():
    random = np.random.default_rng(0)
    edges, matrix = bin_edges(table(random, 300), [0]), table(random, 300) * np.float32([2, 2, 1])
    expected, offset = [], 0
    for column, own in zip(matrix.T, edges, strict=True):
        expected.append(offset + np.where(np.isnan(column), len(own) + 1, own.searchsorted(column)))
        offset += len(own) + 2
    assert bin_cells(matrix, edges).T.tolist() == np.array(expected).tolist()


def samples_of(random, answer, with_vectors=False):
    samples = []
    for _ in range(4):
        matrix = table(random, 600)
        vectors = Vectors(random.normal(size=(600, 4)), np.array([np.arange(600)] * 2))
        loss = ListwiseLoss(answer(matrix, vectors.table), np.arange(600))
        samples.append(DocumentRows(matrix, vectors if with_vectors else None, loss))
    return samples


def accuracy(samples, scores):
    return np.mean(
        (np.concatenate(scores) > 0) == ListwiseLoss.joined([s.loss for s in samples]).labels
    )


def test_it_learns_what_no_single_feature_tells():
    samples = samples_of(np.random.default_rng(0), lambda m, _: (m[:, 1] > 0) != (m[:, 2] == 1))
    assert accuracy(samples, train_network(samples, [0], 20, 0, Progress(), "")[1]) > 0.9


def test_a_documents_scores_come_from_a_network_that_never_saw_its_answers():
    def first_scores(flipped):
        samples = samples_of(np.random.default_rng(0), lambda matrix, _: matrix[:, 1] > 0)
        samples[0].loss.labels[:] ^= flipped
        return train_network(samples, [0], 4, 0, Progress(), "")[1]

    plain, flipped = first_scores(False), first_scores(True)
    assert plain[0].tolist() == flipped[0].tolist()
    assert plain[1].tolist() != flipped[1].tolist()


def test_it_learns_from_vectors_and_gives_them_the_credit():
    samples = samples_of(np.random.default_rng(0), lambda _, words: words[:, 0] > 0, True)
    network, scores = train_network(samples, [0], 4, 0, Progress(), "")
    assert accuracy(samples, scores) > 0.9
    shares = network.contributions(*samples[0][:2])
    assert shares.sum(1) == pytest.approx(network.scores(*samples[0][:2]), abs=1e-4)
    assert shares.std(0).argmax() == 3


def test_the_trees_shares_add_up_and_go_to_the_feature_that_decides():
    [sample, *_] = samples_of(np.random.default_rng(0), lambda matrix, _: matrix[:, 1] > 0)
    trees = Booster(sample.matrix, [0], sample.loss, {"num_leaves": 4}).fit(5)
    shares = trees.contributions(sample.matrix)
    assert shares.sum(1) == pytest.approx(trees.scores(sample.matrix))
    assert shares.std(0).argmax() == 1
