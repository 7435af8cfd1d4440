"""Laying documents end to end, and taking them apart again."""

from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.batch import block_starts, chunks, in_batches, join, members, split
from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.aliases import aliases_and_acronyms
from sucre.preprocess.syntax.dependencies import Syntax
from tests.fdl.story import story
from tests.fdl.strategies import documents


@given(st.lists(documents(), min_size=1, max_size=4))
def test_a_batch_has_its_members_markables_and_gives_them_back(corpus):
    batch = join(corpus)
    texts = [each.text(row) for each in corpus for row in range(len(each.markables))]
    assert list(map(batch.text, range(len(batch.markables)))) == texts
    for ours, theirs in zip(split(batch), corpus, strict=True):
        assert ours.words is theirs.words
        for name, column in theirs.markables.columns.items():
            assert ours.markables[name].tolist() == column.tolist()


def test_a_member_may_be_left_with_no_markable():
    batch = join([story(), story(), story()])
    parts = split(batch.with_markables(batch.markables.take(integers([2, 17]))))
    assert [[*map(each.text, range(len(each.markables)))] for each in parts] == [
        ["The old dog poor thing"],
        [],
        ["the dog"],
    ]


def test_only_documents_that_are_alike_share_a_batch():
    corpus = [story() for _ in range(5)]
    for name, document in zip("abcde", corpus, strict=True):
        document.name = name
    corpus[1].features["language"] = "de"
    corpus[2].words["empty"] = np.zeros(len(corpus[2].words), dtype=bool)
    del corpus[3].words.columns["feats"]  # which then reads as missing, in a batch too

    def company(batch):
        return ["".join(each.name for each in members(batch))] * len(members(batch))

    assert in_batches(company, corpus) == ["ade", "b", "c", "ade", "ade"]


@given(st.lists(st.lists(st.integers(0, 9), max_size=12), min_size=1, max_size=5))
def test_a_member_is_cut_into_blocks_as_it_is_alone(costs):
    owners = integers(number for number, own in enumerate(costs) for _ in own)
    starts = block_starts(integers(cost for own in costs for cost in own), owners, 10)
    for number, own in enumerate(costs):
        inside = starts[owners[starts] == number] - owners.searchsorted(number)
        alone = block_starts(integers(own), np.zeros(len(own), dtype=int), 10)
        assert inside[inside > 0].tolist() == alone[1:].tolist()


def test_small_members_share_blocks():
    assert block_starts(np.full(7, 4), np.arange(7), 10).tolist() == [0, 3, 5]


def test_a_chunk_ends_when_it_is_full_and_reads_no_further():
    numbers = count(1)
    assert list(islice(chunks(numbers, int, 6), 2)) == [[1, 2, 3], [4, 5]]
    assert next(numbers) == 6
    assert list(chunks("abc", len, 9, is_ready=lambda: False)) == [["a"], ["b"], ["c"]]


def test_the_items_before_a_failure_are_not_lost():
    runs = chunks(map(int, "12x"), int, 99)
    assert next(runs) == [1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(runs)


def test_a_name_does_not_reach_into_the_next_member():
    def named(strings):
        kinds = objects("proper" if each.isalpha() else None for each in strings)
        columns = {"string": objects(strings), "type": kinds, "pos": objects("N" * len(strings))}
        words = Table(len(strings), columns | {"sentence": np.zeros(len(strings), dtype=int)})
        last = len(strings) - 1
        markables = markable_table([Markable(0, last, last)])
        return Document("names", Table(1), Table(1), words, markables)

    batch = join([named(["Tom"]), named(['"', "Weird", '"', "Al"])])
    assert aliases_and_acronyms(batch, Syntax(batch))[0].tolist() == ["tom", "al"]
