"""The report and the notebook's view, in Chromium."""

import json
from pathlib import Path

import pytest

from sucre import Workbench
from tests.report.html.pages import RULES, markable, selected

MARKUP = [
    "<script>alert(1)</script>",
    "</script><img/src=x/onerror=alert(2)>",
    "<!--",
    "{{7*7}}&amp;",
]


def test_the_figures_are_those_of_the_commands(visit, report, sucre):
    page, db = visit(report), ("--db", report.with_name("sucre.db"))
    f1, other = sucre.f1("near", *db), sucre.f1("demo", *db)
    assert page.inner_text("#scores .lead strong") == f"{f1:.2f}"
    assert page.inner_text("#comparison .main").split()[1:4] == [
        *(f"{f1:.2f}", f"{other:.2f}", f"{f1 - other:+.2f}")
    ]
    assert page.inner_text("#testbed .lead strong") == "Link scores"
    kept, gained = (
        page.locator(f"#testbed .main .{part}").bounding_box() for part in ("kept", "gained")
    )
    perfect, gain = map(float, page.inner_text("#testbed .main").split()[-2:])
    assert gained["width"] / kept["width"] == pytest.approx(gain / (perfect - gain), rel=0.02)

    counts = json.loads(sucre.ok("errors --run near --json", *db))["counts"]
    page.click("[data-tags='wrong antecedent,pronoun']")
    expected = counts["wrong antecedent"]["by_form"]["pronoun"]
    assert page.locator("#errors li").count() == expected > 0


def test_a_click_explains_a_markable_from_either_side(visit, report):
    page = visit(report)
    markable(page, "response", 2, "She").click()
    panel = page.inner_text("#panel")
    assert "wrong antecedent" in panel and 'Linked to "Wednesday"' in panel
    assert "Laura Finch in sentence 1. It lost to another candidate." in panel
    reasons = page.locator(".reasons").first.inner_text().split()
    assert " ".join(reasons) == "promote pronoun 1 +1.500 demote new_entity 1 −1.000"
    markable(page, "key", 2, "She").click()
    assert page.inner_text("#panel") == panel
    page.click("#panel dd a")
    page.wait_for_selector(".selected:has-text('Laura Finch')")
    assert selected(page) == ("key", "Laura Finch")


@pytest.mark.parametrize("section", ["errors", "comparison"])
def test_an_example_opens_its_document_and_its_address_can_be_kept(visit, report, section):
    page = visit(report)
    example = page.locator(f"#{section} li", has_text="boat ·").first
    words = example.locator("a").inner_text().split("[")[-1].split("]")[0]
    example.locator("a").click()
    page.wait_for_selector(".selected")
    page.reload()
    assert page.input_value("#chooser").startswith("boat")
    assert selected(page) == ("response", words)
    assert 0 < page.locator(".selected").bounding_box()["y"] < 900


def test_chains_nesting_and_errors_are_in_the_text_itself(visit, report):
    cells = visit(report, "#2").locator("#text tbody tr:first-child td").all_inner_texts()
    assert cells[0] == "[Rosa Quinn]1 made [a kite]2 for [[her]1 brother]3."
    assert cells[1] == "[Rosa Quinn]1 made [a kite]2 for [[her]3W brother]3."


def test_markup_in_a_corpus_stays_text(visit, sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (
        f"{n}\t{word}\tx\tNOUN\t_\t_\t{min(n - 1, 1)}\tdep\t_\tEntity=(e{n})"
        for n, word in enumerate(MARKUP, 1)
    )
    header = f"# newdoc id = {MARKUP[1]}\n# global.Entity = eid\n"
    Path("story.conllu").write_text(header + "\n".join(rows) + "\n\n")
    Path("near.fdl").write_text(RULES)
    sucre.ok("load story.conllu --corpus", MARKUP[0])
    sucre.ok("decode --rules near.fdl --corpus", MARKUP[0], "--run", MARKUP[1])
    sucre.ok("decode --rules near.fdl --threshold 1 --corpus", MARKUP[0], "--run", MARKUP[2])
    sucre.ok("report --out report.html --run", MARKUP[1], "--against", MARKUP[2])
    page = visit("report.html")
    assert page.inner_text("[data-side=key]") == " ".join(f"[{word}]" for word in MARKUP)
    page.locator("[data-side=response] .m").last.click()
    for place in ("#panel", "#errors .examples", "#comparison .examples"):
        assert all(word in page.inner_text(place) for word in MARKUP)
    assert MARKUP[1] in page.title() and MARKUP[1] in page.input_value("#chooser")
    assert page.locator("img").count() == 0

    with Workbench() as bench:
        Path("cell.html").write_text(bench.view(corpus=MARKUP[0])._repr_html_())
    page = visit("cell.html")
    assert page.inner_text("td") == " ".join(f"[{word}]" for word in MARKUP)
    assert page.locator("img, script").count() == 0


def test_a_run_whose_rules_are_gone_shows_its_stored_links(visit, sucre, workspace):
    Path("near.fdl").write_text(RULES)
    sucre.ok("decode --corpus demo-dev --rules near.fdl --run near")
    Path("near.fdl").unlink()
    sucre.ok("report --run near --out report.html")
    page = visit("report.html")
    assert "without their reasons" in page.inner_text("main")
    markable(page, "response", 2, "She").click()
    assert page.inner_text(".candidate").split() == [
        "Wednesday",
        "sentence",
        "1",
        "chosen",
        "0.622",
    ]
    assert "The run stored no score for it." in page.inner_text("#panel")


def test_a_missed_markable_is_explained(visit, sucre, workspace):
    sucre.ok("sql --write", "UPDATE markable SET begin_word_id = end_word_id WHERE words = 2")
    sucre.ok("decode --corpus demo-dev --rules rules-universal --markables detected --run found")
    sucre.ok("report --run found --no-testbed --out report.html")
    page = visit("report.html")
    markable(page, "key", 1, "library").click()
    assert "the detector did not find this markable" in page.inner_text("#panel")
    markable(page, "response", 1, "a library").click()
    assert "the key does not have this markable" in page.inner_text("#panel")


def test_a_corpus_with_no_gold_has_documents_alone(visit, sucre, workspace):
    sucre.ok("drop --run demo")
    sucre.ok("sql --write", "DELETE FROM markable")
    sucre.ok("decode --corpus demo-dev --rules rules-universal --run found")
    sucre.ok("report --run found --out report.html")
    page = visit("report.html")
    assert page.locator("#scores, #errors, [data-side=key]").count() == 0
    markable(page, "response", 2, "She").click()
    page.keyboard.press("s")
    assert 'Linked to "Laura Finch"' in page.inner_text("#panel")


def test_unlike_runs_are_pointed_out_and_the_testbed_is_of_the_run_itself(visit, sucre, flawed):
    page = visit(flawed)
    note = page.inner_text("#comparison .note")
    assert "'gold-full' was given the gold markables" in note and "'found-full' had to" in note
    f1 = sucre.f1("gold-full", "--db", flawed.with_name("sucre.db"))
    rows = page.locator("#testbed tbody tr").all_inner_texts()
    assert rows[0].split()[-1] == f"{f1:.2f}" and "Not measured" in rows[2]
    assert page.inner_text("#testbed .lead strong") == "Link scores"


def test_abbreviations_are_explained_in_sight(visit, sucre, workspace):
    sucre.ok("decode --corpus demo-dev --rules rules-universal --markables detected --run found")
    sucre.ok("report --run found --against demo")
    page = visit("report.html")
    for section, meanings in {
        "scores": ["F1 is the harmonic mean", "CoNLL the mean of MUC", "LEA links within"],
        "testbed": ["SR1: success rate on detected", "SR2: success rate on gold", "Gap: SR2 less"],
        "comparison": ["p is the probability"],
        "errors": ["an anaphor that starts a new entity"],
    }.items():
        assert all(each in page.inner_text(f"#{section}") for each in meanings), section
