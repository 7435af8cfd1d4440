import numpy as np
import pytest

from sucre.corpus.pool import ONE_CORE
from sucre.corpus.progress import Progress
from sucre.execution.workers import Workers
from sucre.learning.listwise import ListwiseLoss
from sucre.learning.neural import training
from sucre.learning.neural.training import DocumentRows, train_network
from sucre.learning.neural.vector_layer import Vectors

every_input = pytest.mark.parametrize("reads", ["features", "vectors", "attention"])


def samples(reads):
    """Their sizes are odd, so that dropout leaves parts of random words unused."""
    random, found = np.random.default_rng(0), []
    for rows in (31, 45, 201, 77, 13):
        matrix = random.normal(size=(rows, 3)).astype(np.float32)
        attention = random.random((rows, 3)) if reads == "attention" else None
        vectors = Vectors(
            random.normal(size=(40, 5)), random.integers(40, size=(2, rows)), attention
        )
        loss = ListwiseLoss(matrix[:, 0] > 0, np.arange(rows))
        found.append(DocumentRows(matrix, None if reads == "features" else vectors, loss))
    return found


def trained(reads, pool=ONE_CORE):
    network, scores = train_network(samples(reads), [], 2, 0, Progress(), "", pool=pool)
    weights = [{name: each.tolist() for name, each in own.items()} for own in network.members]
    return weights, np.concatenate(scores).tolist()


@every_input
def test_each_network_draws_on_from_where_the_one_before_it_stops(reads, monkeypatch):
    skip, adamw, skipped, reached = training.skip_training, training.adamw, [], []

    def place(random):
        state = random.bit_generator.state
        return state["state"]["state"], state["has_uint32"] and state["uinteger"]

    monkeypatch.setattr(
        training, "skip_training", lambda *a: skip(*a) or skipped.append(place(a[2]))
    )
    monkeypatch.setattr(training, "adamw", lambda *a: adamw(*a) or reached.append(place(a[5])))
    trained(reads)
    assert len(set(reached)) >= 4 and sorted(skipped) == sorted(reached)


@every_input
def test_workers_train_the_same_networks(reads):
    with Workers(2).pool() as pool:
        assert trained(reads, pool) == trained(reads)
