import pytest

from sucre import SucreError
from sucre.db import schema
from sucre.resources import DEMO_FOLDER


def sizes(rows):
    names = schema.metadata.tables.keys() - {"last_id"}
    return {name: rows(f"SELECT count(*) FROM {name}")[0][0] for name in names}


def test_listing(bench, rows, gold_run):
    [corpus] = bench.corpora().to_dict("records")
    counted = sizes(rows)
    assert corpus == {
        "name": "dev",
        "language": "en",
        **{f"{name}s": counted[name] for name in ("document", "sentence", "word", "markable")},
    }
    listed = bench.runs()[["name", "corpus", "kind", "finished", "links"]].to_numpy().tolist()
    assert listed == [["right", "dev", "decoding", True, counted["link"]]]


@pytest.mark.parametrize("corpus", ["dev", "other"])
def test_a_failed_load_changes_nothing(bench, rows, gold_run, tmp_path, corpus):
    before = sizes(rows)
    broken = tmp_path / "broken.conllu"
    broken.write_text("1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n2\tthere\n")
    with pytest.raises(SucreError, match=r"broken.conllu:2"):
        bench.load([DEMO_FOLDER / "train.conllu", broken], corpus=corpus, replace=True)
    assert sizes(rows) == before


def test_a_name_in_use_needs_replace(bench, gold_run):
    with pytest.raises(SucreError, match="--replace"):
        bench.load(DEMO_FOLDER / "train.conllu", corpus="dev")
    bench.load(DEMO_FOLDER / "train.conllu", corpus="dev", replace=True)
    assert bench.corpora()["documents"].tolist() == [12]
    assert bench.runs().empty


def test_dropping_takes_all_that_belongs_and_no_more(bench, rows, gold_run):
    before = sizes(rows)
    bench.links(corpus="dev", purpose="train", run="links")
    bench.drop(run="links")
    assert sizes(rows) == before
    bench.load(DEMO_FOLDER / "train.conllu", corpus="train")
    bench.links(corpus="train", purpose="train", run="links")
    bench.drop(corpus="train")
    assert sizes(rows) == before
    bench.drop(corpus="dev")
    assert set(sizes(rows).values()) == {0}


def test_dropping_what_is_not_there(bench):
    with pytest.raises(SucreError, match="did you mean dev"):
        bench.drop(corpus="dev2")
    with pytest.raises(SucreError, match="no run named"):
        bench.drop(run="dev")
    with pytest.raises(SucreError, match="exactly one"):
        bench.drop()
