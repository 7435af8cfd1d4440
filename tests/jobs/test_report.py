from pathlib import Path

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
