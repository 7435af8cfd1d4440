import pytest

from sucre.analysis.experiments import cross_validation
from sucre.analysis.experiments.cross_validation import FoldOptions, make_folds, make_splits
from sucre.corpus.errors import SucreError
from tests.evaluation.documents import labelled


@pytest.mark.parametrize("seed", range(5))
def test_every_document_is_in_one_fold_and_all_training_has_links(seed):
    documents = [labelled("aa" if number in (3, 6) else "ab") for number in range(8)]
    folds = make_folds(documents, FoldOptions(), "full", seed)
    assert sorted(map(len, folds)) == [2, 3, 3]
    assert sorted(each for fold in folds for each in fold) == list(range(8))
    assert not any({3, 6} <= set(fold) for fold in folds)
    assert sorted(make_folds(documents, FoldOptions(documents=2), "full", seed)) == [[3], [6]]


def test_the_quick_setting_takes_two_folds_of_a_sample(monkeypatch):
    monkeypatch.setattr(cross_validation, "QUICK_MARKABLES", 13)
    assert list(
        map(len, make_folds([labelled("aa")] * 20, FoldOptions(quick=True), "full", 0))
    ) == [3, 3]


def test_each_seed_divides_one_sample_in_its_own_way():
    options = FoldOptions(documents=9, seeds=4)
    splits, other = (make_splits([labelled("aa")] * 20, options, "full", seed) for seed in (0, 1))
    assert len(splits.documents) == 9 and not {*splits.seeds} & {*other.seeds}
    assert [sorted(row) for row in splits.folds.tolist()] == [[0, 0, 0, 1, 1, 1, 2, 2, 2]] * 4
    assert len({tuple(row) for row in splits.folds.tolist()}) == 4


def test_too_few_documents_are_refused():
    with pytest.raises(SucreError, match="two documents with gold links"):
        make_folds([labelled("aa"), labelled("ab")], FoldOptions(), "full", 0)
    with pytest.raises(SucreError, match="3 folds need as many documents, but there are 2"):
        make_folds([labelled("aa")] * 2, FoldOptions(folds=3), "full", 0)
