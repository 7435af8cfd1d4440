import pytest

from sucre import SucreError, Workbench


def test_a_notebook_shows_gold_chains_or_a_run_beside_them(workspace):
    with Workbench() as bench:
        gold = bench.view(corpus="demo-dev", document="kite")
        run = bench.view(run="demo", document="kite")
        with pytest.raises(SucreError, match="a run or a corpus"):
            bench.view()
    assert [each._repr_html_().count("[Rosa Quinn]") for each in (gold, run)] == [1, 2]
    assert "2  a kite | it | the kite | his kite" in repr(gold)
