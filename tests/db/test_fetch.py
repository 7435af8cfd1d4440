"""The database is the truth: the next command sees what was changed by hand."""

import pytest

from sucre import SucreError


@pytest.fixture
def first_link(bench, tmp_path):
    """The first link's status and features, on which the engines agree."""

    def extract(source):
        (tmp_path / "f.fdl").write_text(source)
        numpy, sql = (
            bench.extract(tmp_path / "f.fdl", corpus="dev", engine=engine)
            for engine in ("numpy", "sql")
        )
        assert numpy.equals(sql)
        return numpy.iloc[0, 2:].tolist()

    return extract


def test_an_updated_word(bench, first_link):
    source = "m1h.gender == gender.neuter"
    assert first_link(source) != [0, 1]
    bench.sql("UPDATE word SET gender = 'neuter' WHERE string = 'Laura'", write=True)
    assert first_link(source) == [0, 1]


def test_an_updated_entity(bench, first_link, gold_run):
    assert bench.score(run="right").loc["conll", "f1"] == pytest.approx(100)
    bench.sql("UPDATE markable SET entity = 'e107' WHERE id = 2", write=True)
    assert first_link("m1.words") == [1, 2]
    assert bench.score(run="right").loc["conll", "f1"] < 99


def test_columns_added_by_hand(bench, first_link):
    bench.sql(
        """ALTER TABLE word ADD letters integer;
           ALTER TABLE word ADD shape text;
           ALTER TABLE markable ADD salient boolean;
           UPDATE word SET letters = length(string), shape = substr(string, 1, 1);
           UPDATE markable SET salient = (id = 1)""",
        write=True,
    )
    source = "m1h.letters\nm2h.f10\nm2h.shape\nm1.salient\nm2.salient"
    assert first_link(source) == [0, 5, 7, "l", 1, 0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("DELETE FROM word WHERE id = 3", "not consecutive"),
        ("UPDATE markable SET head_word_id = 9999 WHERE id = 1", "word 9999 is not in"),
        ("UPDATE markable SET begin_word_id = 5 WHERE id = 1", "ends before it begins"),
    ],
)
def test_a_change_that_breaks_a_document_is_named(bench, change, cause):
    bench.sql(change, write=True)
    with pytest.raises(SucreError, match=cause):
        bench.chains(corpus="dev")
