import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from sucre import SucreError
from sucre.resources import DEMO_FOLDER

PAIR = "first_markable_id,second_markable_id"


@pytest.fixture
def file(tmp_path):
    def write(text, name="f.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def rows(bench, query):
    frame = bench.sql(query).astype(object)
    return frame.where(frame.notna(), None).to_numpy().tolist()


def test_kinds_are_inferred(bench, file):
    text = "word_id,rare,weight,note,code\n1,true,1.5,NA,007\n2,FALSE,NA,null,12\n3,,-2e3,,\n"
    stored = bench.import_features(file(text))
    assert stored == ["word.rare", "word.weight", "word.note", "word.code"]
    assert rows(bench, "SELECT rare, weight, note, code FROM word WHERE id <= 3 ORDER BY id") == [
        [True, 1.5, "NA", "007"],
        [False, None, "null", "12"],
        [None, -2000, None, None],
    ]
    checked = bench.check(file("m1h.rare\nm1h.weight\nm1h.f12", "f.fdl"))
    assert checked["type"].tolist() == ["boolean", "number", "category"]


def test_files_as_people_save_them(bench, file):
    texts = [
        "word_id,x,y\n1,0.5,é\n2,3,b c",
        "\ufeffword_id,x,y\r\n1,0.5,é\r\n\r\n2,3,b c\r\n,,\r\n",
        "word_id\tx\ty\n1\t0.5\té \n2\t3\tb c\n",
        "sep=;\nWord_ID;x;y;;\n1;0,5;é;;\n2;3;b c;;\n",
        'My features\n\n"word_id", "x", "y" \n"1", ".5", "é" \n2.0, +3, "b c"\n',
        ",word_id,x,y\n0,1,0.5,é\n1,2,3,b c\n",
    ]
    for text in texts:
        assert bench.import_features(file(text)) == ["word.x", "word.y"]
        stored = rows(bench, "SELECT id, x, y FROM word WHERE y IS NOT NULL ORDER BY id")
        assert stored == [[1, 0.5, "é"], [2, 3, "b c"]]
        bench.sql("ALTER TABLE word DROP x; ALTER TABLE word DROP y", write=True)


def test_parquet_keeps_its_types(bench, tmp_path):
    frame = pd.DataFrame(
        {
            "id": [2, 1],
            "seen": pd.array([True, None], dtype="boolean"),
            "weight": [0.1 + 0.2, float("nan")],
            "label": pd.Categorical(["12", "NA"]),
        },
        index=[7, 3],
    )
    frame.to_parquet(tmp_path / "f.parquet")
    assert len(bench.import_features(tmp_path / "f.parquet", level="markable")) == 3
    assert rows(bench, "SELECT seen, weight, label FROM markable WHERE id <= 2 ORDER BY id") == [
        [None, None, "NA"],
        [True, 0.1 + 0.2, "12"],
    ]
    for column, cause in (({"id": [1, 999]}, "row 2: there is no"), ({"x": [[1], [2]]}, "list")):
        frame.assign(**column).to_parquet(tmp_path / "f.parquet")
        with pytest.raises(SucreError, match=cause):
            bench.import_features(tmp_path / "f.parquet", level="markable")


def test_importing_again_updates_and_keeps_the_kind(bench, file):
    bench.import_features(file("markable_id,label,seen\n1,a,true\n2,b,true\n"))
    bench.import_features(file("markable_id,label,seen\n2,1.50,0\n"))
    stored = rows(bench, "SELECT label, seen FROM markable WHERE id <= 2 ORDER BY id")
    assert stored == [["a", True], ["1.50", False]]
    with pytest.raises(SucreError, match="csv:2: seen is '7', not true or false"):
        bench.import_features(file("markable_id,seen\n2,7\n"))


def test_link_features_reach_both_engines(bench, file):
    stored = bench.import_features(file(f"{PAIR},status,near\n1,2,0,0.25\n3,1,0,0.5\n"))
    assert stored == ["link_feature.near"]
    bench.links(corpus="dev", purpose="decode", run="links")
    bench.import_features(file("link_id,near,why\n2,0.75,a\n3,1,b\n"))
    for engine in ("numpy", "sql"):
        frame = bench.extract(file("x: link.near", "f.fdl"), corpus="dev", engine=engine)
        assert frame["x"].fillna(-1).head(4).tolist() == [0.25, 0.75, 1, -1]


REFUSALS = {
    "word_id,x\n1,1\n\n9999,2": "csv:4: there is no word with id 9999",
    "word_id,x\n1,1\n2,2\n1,3": "csv:4: this word is in line 2 too",
    "word_id,x\n1.5,1": "csv:2: word_id must be an id",
    "word_id,x\n,1": "csv:2: word_id must be an id",
    "word_id,x\n1e30,1": "csv:2: word_id must be an id",
    "word_id,x\nTotal,1": "csv:2: word_id is 'Total'",
    "word_id,x,gender\n1,1,a": "csv:1: 'gender' is a built-in",
    "word_id,x,Lemma\n1,1,a": "csv:1: 'Lemma' is a built-in",
    "markable_id,x,head\n1,1,a": "csv:1: 'head' is a built-in",
    "word_id,x,my value\n1,1,a": "csv:1: 'my value' cannot name a column",
    f"word_id,{'x' * 64}\n1,1": "cannot name a column",
    "word_id,x,x\n1,1,2": "two columns are named 'x'",
    "word_id,x,X\n1,1,2": "differs only in case",
    "word_id,x\n1,1\n2,1,5": "csv:3: 3 columns",
    "word_id,x,y\n1,1": "csv:2: 2 columns",
    "word_id,,x\n1,1,1": "csv:2: a value in a column with no name",
    'word_id,x\n1,"a\n2,b': "csv:2: .*double each",
    'word_id,x\n1,"\n2,"': "csv:2: a quotation runs into the next row",
    "word_id;x\n1;2\n2;1,234": "csv:3: x is '1,234', not a plain number",
    **{
        f"word_id,x\n1,1.5\n2,{cell}": "csv:3: x is .*not a plain number"
        for cell in ("(2)", "2-", "12%", "１．５", "-inf", "#DIV/0!", "1 200")
    },
    "word_id,x\n1,1e999": "not a plain number",
    "word_id,x\n": "no rows",
    "word_id\n1": "no column of values",
    "id,x\n1,1": "give --level",
    "a,b\n1,1": "no header names a column of ids",
    "": "no header",
    "first_markable_id,x\n1,1": "must name first_markable_id and second_markable_id",
    f"{PAIR},x\n1,68,1": "csv:2: markables 1 and 68 are in different documents",
    f"{PAIR},x\n1,1,1": "linked to itself",
    f"{PAIR},x\n1,2,1\n2,1,1": "csv:3: this link is in line 2 too",
    "link_id,x\n1,1": "there is no link with id 1",
}


def test_refusals_change_nothing(bench, file, tmp_path):
    for text, cause in REFUSALS.items():
        with pytest.raises(SucreError, match=cause):
            bench.import_features(file(text))
    for path, cause in ((file("x", "f.parquet"), "Parquet"), (tmp_path / "no.csv", "No such file")):
        with pytest.raises(SucreError, match=cause):
            bench.import_features(path)
    for table in ("word", "markable", "link_feature"):
        assert "x" not in bench.sql(f"SELECT * FROM {table}")


def test_an_outside_learner(bench, tmp_path):
    bench.load(DEMO_FOLDER / "train.conllu", corpus="train", language="en")
    train, dev = (bench.extract("soon", corpus=name).fillna(-1) for name in ("train", "dev"))
    tree = DecisionTreeClassifier(random_state=0).fit(train.iloc[:, 3:], train["status"])
    dev["confidence"] = tree.predict_proba(dev.iloc[:, 3:])[:, 1]
    dev.sample(frac=1, random_state=0).to_csv(tmp_path / "s.csv")
    dev.to_parquet(tmp_path / "s.parquet")
    best = dev[dev["confidence"] >= 0.5].sort_values(["confidence", "first_markable_id"])
    expected = best.drop_duplicates("second_markable_id", keep="last")
    expected = sorted(expected[[*PAIR.split(","), "confidence"]].to_numpy().tolist())
    assert len(expected) > 10
    for name in ("s.csv", "s.parquet"):
        bench.decode(corpus="dev", run="outside", scores=tmp_path / name, replace=True)
        assert rows(bench, f"SELECT {PAIR}, confidence FROM link ORDER BY 1, 2") == expected


def test_refused_scores_make_no_run(bench, file):
    bench.load(DEMO_FOLDER / "train.conllu", corpus="train")
    bench.sql("UPDATE markable SET source = 'rules' WHERE id = 9", write=True)
    refusals = {
        f"{PAIR},score\n1,2,1\n69,70,1": "csv:3: markable 69 is not in corpus 'dev'",
        f"{PAIR},score\n1,9,1": "csv:2: .*gold markables only",
        f"{PAIR},score\n1,2,": "csv:2: no score",
        f"{PAIR},score\n1,2,high": "csv:2: score is 'high'",
        f"{PAIR},status\n1,2,1": "named confidence or score",
        f"{PAIR},score,confidence\n1,2,1,1": "in one column",
    }
    for text, cause in refusals.items():
        with pytest.raises(SucreError, match=cause):
            bench.decode(corpus="dev", run="outside", scores=file(text))
    assert bench.runs().empty
