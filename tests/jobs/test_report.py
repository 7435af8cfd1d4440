from pathlib import Path

import pytest

from sucre import Workbench

STALE = "this document would now be resolved otherwise"


def page(sucre, options):
    sucre.ok(f"report --no-testbed --out report.html {options}")
    return Path("report.html").read_text(encoding="utf-8")


def test_a_models_reasons_are_in_the_page_unless_declined(sucre, workspace, trained):
    model = trained("--classifier tree --features soon --markables detected")
    sucre.ok("decode --corpus demo-dev --run tree --model", model)
    html = page(sucre, "--run tree")
    assert "string_match" in html and STALE not in html
    assert "string_match" not in page(sucre, "--run tree --no-reasons")


def test_only_a_document_that_would_now_differ_loses_its_reasons(sucre, workspace):
    Path("own.fdl").write_text("promote female 1: m1h.gender == gender.feminine")
    sucre.ok("decode --corpus demo-dev --rules own.fdl --run own")
    sucre.ok("sql --write", "UPDATE word SET gender = 'feminine' WHERE string = 'Redhill'")
    html = page(sucre, "--run own")
    assert (html.count(STALE), html.count("promote female")) == (1, 2)


def test_a_run_of_outside_scores_has_a_report(sucre, workspace):
    lines = (f"{first},{second},0.75" for first, second in sucre.links("demo"))
    Path("scores.csv").write_text("first_markable_id,second_markable_id,score\n" + "\n".join(lines))
    sucre.ok("decode --corpus demo-dev --scores scores.csv --run outside")
    sucre.ok("report --run outside --out report.html")
    html = Path("report.html").read_text(encoding="utf-8")
    assert "Stored links" in html and 'id="testbed"' in html


def test_the_page_may_not_replace_a_file_that_made_either_run(sucre, workspace):
    Path("part.fdl").write_text("promote any 1: true")
    Path("own.fdl").write_text('include "part.fdl"')
    sucre.ok("decode --corpus demo-dev --rules own.fdl --run own")
    sucre.ok("decode --corpus demo-dev --model demo.sucre --run here")
    for file in ("demo.sucre", "own.fdl", "part.fdl"):
        assert "also an input" in sucre.refusal(f"report --run here --against own --out {file}")
    Path("own.fdl").write_text("promote (")
    assert "also an input" in sucre.refusal("report --run own --out own.fdl")
    assert "without their reasons" in page(sucre, "--run own")


@pytest.mark.parametrize(
    "edit",
    [
        "DELETE FROM markable WHERE id % 3 = 0",
        "DELETE FROM markable WHERE document_id = (SELECT id FROM document WHERE name = 'kite')",
        "INSERT INTO markable (id, document_id, begin_word_id, end_word_id, head_word_id, entity) "
        "SELECT 9000 + id, document_id, id, id, id, '1' FROM word WHERE id % 7 = 0",
        # Antecedents come to stand after their anaphors.
        "UPDATE markable SET (begin_word_id, end_word_id, head_word_id) = (SELECT max(id), max(id),"
        " max(id) FROM word WHERE word.document_id = markable.document_id) WHERE id % 4 = 0",
    ],
    ids=["some deleted", "a document emptied", "added", "moved"],
)
def test_stale_runs_are_shown_under_a_warning(sucre, workspace, edit):
    sucre.ok("decode --corpus demo-dev --rules rules-universal --markables detected --run found")
    sucre.ok("sql --write", "UPDATE markable SET end_word_id = head_word_id WHERE words = 2")
    sucre.ok("sql --write", edit)
    for run, other in (("demo", "found"), ("found", "demo")):
        html = page(sucre, f"--run {run} --against {other} --match head")
        warnings = html.partition("<main>")[2].partition("<section")[0].split("sucre-warning")
        assert [f"{run}&#39; is stale" in each for each in warnings] == [False, True, False]
        assert f"{other}&#39; is stale" in warnings[2]
        with Workbench() as bench:
            view = bench.view(run=run, document="kite")
            examples = bench.errors(run=run)["examples"]
            for example in examples.groupby("kind").head(1).itertuples():
                found = bench.explain(run=run, markable=example.markable_id).json
                assert f"[{found['markable']['text']}]" in example.context
        assert "is stale" in repr(view) and "is stale" in view._repr_html_()
