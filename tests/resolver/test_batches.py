"""A document is resolved in a batch exactly as it is alone, to the last bit of each confidence."""

from dataclasses import replace

import numpy as np
import pytest

from sucre import Workbench
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.jobs.inputs.resolver import open_resolver
from sucre.learning import candidates
from sucre.learning.neural import network
from sucre.resolver import resolver as resolver_module
from sucre.resolver.spec import ResolverSpec
from tests.pro_drop import write_stories


def opened(db, corpus, **options):
    database = Database(str(db))
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        resolver, _, fetcher, *_ = open_resolver(found, ResolverSpec(**options), (), Progress())
        documents = fetcher(connection).documents(found.document_ids())
    database.close()
    return resolver, documents


def cells(table):
    return (
        {}
        if table is None
        else {name: repr(values.tolist()) for name, values in table.columns.items()}
    )


def everything(resolution):
    document, scored, antecedents, entities, quotations, grounds = resolution
    arrays = [each.tolist() for each in (*scored.links, scored.confidence, antecedents, entities)]
    words = document.words["string"].tolist()
    return words, cells(document.markables), arrays, cells(quotations), grounds


def check(resolver, documents):
    alone = [everything(resolver(each)) for each in documents]
    assert any(max(arrays[3], default=-1) >= 0 for _, _, arrays, *_ in alone)
    assert list(map(everything, resolver.resolve_all(documents))) == alone
    assert list(map(everything, resolver.resolve_all(documents[::-1]))) == alone[::-1]


@pytest.fixture(params=["whole", "in blocks"])
def blocks(request, monkeypatch):
    if request.param == "in blocks":
        monkeypatch.setattr(candidates, "BLOCK_LINKS", 20)
        monkeypatch.setattr(network, "_ROWS_AT_ONCE", 9)
        monkeypatch.setattr(resolver_module, "_BLOCK_ANAPHORS", 5)


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize(
    "options",
    [
        {"model": "en", "markables": "detected"},
        {"model": "en", "markables": "gold", "window": 2, "prune": False},
        {"rules": "rules-en", "markables": "detected"},
        {"rules": "rules-en", "window": 3, "mode": "noun"},
    ],
    ids=str,
)
def test_shipped_models_and_rules(demo_folder, options):
    resolver, documents = opened(demo_folder / "sucre.db", "demo-train", **options)
    check(resolver, documents[:6])


@pytest.mark.parametrize("classifier", ["tree", "maxent"])
def test_pairwise_classifiers(demo_folder, trained, classifier):
    model = trained(f"--features soon --classifier {classifier}")
    check(*opened(demo_folder / "sucre.db", "demo-train", model=str(model)))


def test_documents_with_few_markables_or_none(demo_folder):
    resolver, documents = opened(
        demo_folder / "sucre.db", "demo-train", model="en", markables="gold"
    )
    for number, count in ((0, 0), (2, 1), (3, 2), (4, 0)):
        few = documents[number].markables.take(np.arange(count))
        documents[number] = replace(documents[number], markables=few)
    check(resolver, documents[:5])


def test_restored_zeros(tmp_path):
    with Workbench(db := tmp_path / "zeros.db") as bench:
        bench.load(write_stories(tmp_path / "a.conllu", range(30)), corpus="train", language="es")
        bare = write_stories(tmp_path / "b.conllu", range(30, 34), zeros=False)
        bench.load(bare, corpus="bare", language="es")
        bench.train(corpus="train", markables="detected", out=(model := tmp_path / "zeros.sucre"))
    resolver, documents = opened(db, "bare", model=str(model))
    assert len(resolver(documents[0]).document.words) > len(documents[0].words)
    check(resolver, documents)
