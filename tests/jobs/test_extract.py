import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_svmlight_file

from sucre import SucreError
from sucre.formats import feature_tables

KEYS = ["first_markable_id", "second_markable_id", "status"]


@pytest.fixture
def features(tmp_path):
    def write(source):
        (tmp_path / "f.fdl").write_text(source, encoding="utf-8")
        return tmp_path / "f.fdl"

    return write


def test_both_engines_write_the_same_bytes(bench, features, tmp_path, monkeypatch):
    monkeypatch.setattr(feature_tables, "_GROUP_ROWS", 100)
    path = features(
        'include "soon"\nhead: m1h.string\nrole: m2.syntactic_role\nthird: m1.words / 3'
    )
    for suffix in ("csv", "parquet", "svm"):
        numpy, sql = tmp_path / f"numpy.{suffix}", tmp_path / f"sql.{suffix}"
        bench.extract(path, corpus="dev", out=numpy)
        bench.extract(path, corpus="dev", out=sql, engine="sql")
        assert numpy.read_bytes() == sql.read_bytes()
    frame = bench.extract(path, corpus="dev")
    for read in (pd.read_csv(tmp_path / "sql.csv"), pd.read_parquet(tmp_path / "sql.parquet")):
        pd.testing.assert_frame_equal(read, frame, check_dtype=False)


def test_both_engines_agree_on_the_shipped_english_features(bench):
    options = {"corpus": "dev", "window": 4}
    numpy, sql = (bench.extract("en", **options, engine=engine) for engine in ("numpy", "sql"))
    assert numpy.shape[1] > 100
    pd.testing.assert_frame_equal(numpy, sql)


def test_a_row_for_each_link_in_order(bench):
    frame = bench.extract("soon", corpus="dev", window=2)
    assert list(frame)[:4] == [*KEYS, "distance"]
    assert frame[KEYS[:2]].head(5).to_numpy().tolist() == [[1, 2], [1, 3], [2, 3], [2, 4], [3, 4]]
    assert len(frame) == 2 * 68 - 3 * 3


def test_scikit_learn_reads_svmlight(bench, features, tmp_path):
    path = features("gap: m2h.stcnum - m1h.stcnum\nperson: m2h.person\npos: m2h.pos")
    bench.extract(path, corpus="dev", out=tmp_path / "f.svm")
    values, labels, groups = load_svmlight_file(tmp_path / "f.svm", query_id=True, zero_based=False)
    frame, values = bench.extract(path, corpus="dev"), values.toarray()
    assert labels.tolist() == (2 * frame["status"] - 1).tolist()
    assert groups.tolist() == frame["second_markable_id"].tolist()
    assert values[:, 1].tolist() == frame["gap"].tolist()
    assert values[:, 2].tolist() == frame["person"].isna().tolist()
    assert values[:, 3].tolist() == frame["person"].fillna(0).tolist()
    hashed = values[:, 4:].argmax(axis=1)
    assert np.array_equal(pd.factorize(hashed)[0], pd.factorize(frame["pos"])[0])


def test_a_formula_stays_text_in_csv_and_reads_back(bench, features, tmp_path):
    bench.sql("UPDATE word SET string = '=1+1' WHERE id = 1", write=True)
    bench.extract(features("word copy: w.string"), corpus="dev", level="word", out=tmp_path / "w")
    assert (tmp_path / "w").read_text().splitlines()[:3] == ["id,copy", '1,"\'=1+1"', '2,"Finch"']
    bench.import_features(tmp_path / "w", level="word")
    assert bench.sql("SELECT id FROM word WHERE copy IS NULL OR copy <> string").empty


def test_store_features(bench, features):
    path = features(
        'word capital: matches(w.string, "^[A-Z]")\nword after: w.next.string\n'
        "markable half: m.words / 2"
    )
    for _ in range(2):
        stored = bench.store_features(path, corpus="dev")
        assert sorted(stored) == ["markable.half", "word.after", "word.capital"]
    words = bench.sql('SELECT capital, "after" FROM word WHERE id <= 3 ORDER BY id')
    assert words.to_numpy().tolist() == [[1, "Finch"], [1, "opened"], [0, "a"]]
    links = bench.extract(features("m1h.capital\nm1.half"), corpus="dev")
    assert links.iloc[0, 3:].tolist() == [1, 1]


def test_refusals_leave_nothing_behind(bench, features, tmp_path):
    out = tmp_path / "kept.svm"
    out.write_text("kept")
    with pytest.raises(SucreError, match="links only"):
        bench.extract(features("word status: w.string"), corpus="dev", level="word", out=out)
    assert out.read_text() == "kept"
    assert not list(tmp_path.glob(".*.part"))
    with pytest.raises(SucreError, match="cannot tell the format"):
        bench.extract("soon", corpus="dev", out=tmp_path / "f.xlsx")
    with pytest.raises(SucreError, match="there is no folder"):
        bench.extract("soon", corpus="dev", out=tmp_path / "none" / "f.csv")
    with pytest.raises(SucreError, match="no atomic feature"):
        bench.store_features("soon", corpus="dev")
    with pytest.raises(SucreError, match="document_id"):
        bench.store_features(features("word one: 1\nword document_id: 2"), corpus="dev")
    assert "one" not in bench.sql("SELECT * FROM word")
