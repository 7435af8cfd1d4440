"""Right-to-left text stands in the order that it would have with no markup."""

import re
from contextlib import chdir
from pathlib import Path

import pytest

from sucre import Workbench
from sucre.report.html.direction import Directions
from tests.evaluation.documents import document
from tests.report.html.pages import RULES

NAME = "סיפור 7"
# Each sentence with its markables, and its words as they stand from left to right.
SENTENCES = {
    "[Intel] בנתה [מפעל חדש] בעיר": "בעיר חדש מפעל בנתה Intel",
    "[2019] הביאה [לה] 4 [פרסים]": "פרסים 4 לה הביאה 2019",
    "[היא] קראה [New York] Times על Windows [95]": "Windows 95 על New York Times קראה היא",
    "Nokia [החברה] Apple קנתה [IBM ישראל]": "ישראל IBM קנתה Apple החברה Nokia",
    "[هو] زار [3 مدن] أمس": "أمس مدن 3 زار هو",
    "[English] stays [as it is]": "English stays as it is",
}
# The words of an element from left to right, without brackets, chain numbers and badges.
VISUAL_ORDER = """(holder) => {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT), words = [];
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentNode.closest("sub, .badge, .tag")) continue;
    for (const { 0: word, index } of node.data.matchAll(/[\\p{L}\\d]+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      words.push([range.getBoundingClientRect().left, word]);
    }
  }
  return words.sort(([a], [b]) => a - b).map(([, word]) => word).join(" ");
}"""


def conllu():
    lines = [f"# newdoc id = {NAME}", "# global.Entity = eid"]
    for sentence in SENTENCES:
        for number, word in enumerate(sentence.split(), 1):
            entity = {"[]": "(e1)", "[": "(e1", "]": "e1)"}.get(re.sub(r"\w", "", word))
            syntax = "0\troot" if number == 1 else "1\tdep"
            form, misc = word.strip("[]"), f"Entity={entity}" if entity else "_"
            lines.append(f"{number}\t{form}\t{form}\tNOUN\t_\t_\t{syntax}\t_\t{misc}")
        lines.append("")
    return "\n".join([*lines, ""])


@pytest.fixture(scope="module")
def folder(sucre, tmp_path_factory):
    """With pages on a run that links nothing, and a report on one that links everything."""
    with chdir(tmp_path_factory.mktemp("hebrew")):
        Path("story.conllu").write_text(conllu(), encoding="utf-8")
        Path("near.fdl").write_text(RULES)
        sucre.ok("load story.conllu --corpus he")
        for run, threshold in (("apart", 1), ("linked", 0)):
            sucre.ok(f"decode --corpus he --rules near.fdl --threshold {threshold} --run {run}")
        sucre.ok("report --run apart --against linked --no-testbed --out apart.html")
        sucre.ok("report --run linked --no-testbed --out linked.html")
        with Workbench() as bench:
            cell = bench.view(run="apart")._repr_html_()
        Path("cell.html").write_text(f"<meta charset=utf-8>{cell}", encoding="utf-8")
        return Path.cwd()


def order(page, query):
    return [each.evaluate(VISUAL_ORDER) for each in page.locator(query).all()]


@pytest.mark.parametrize("file", ["apart.html", "linked.html", "cell.html"])
def test_the_text_is_in_reading_order_on_both_sides(visit, folder, file):
    page = visit(folder / file)
    page.set_viewport_size({"width": 1600, "height": 900})
    page.add_style_tag(content="td { white-space: nowrap; }")
    for side in ("key", "response"):
        assert order(page, f"[data-side={side}]") == list(SENTENCES.values())


def test_a_chain_number_and_a_badge_follow_their_markable(visit, folder):
    page = visit(folder / "apart.html")
    for side, mark in (("key", "sub"), ("response", ".badge")):
        for words, at_left in (("מפעל חדש", True), ("2019", True), ("New York", False)):
            markable = page.locator(f"[data-side={side}] .m", has_text=words)
            outer, inner = markable.bounding_box(), markable.locator(mark).bounding_box()
            assert (inner["x"] < outer["x"] + outer["width"] / 2) == at_left


def test_the_examples_are_in_reading_order(visit, folder):
    page = visit(folder / "apart.html")
    for section in ("errors", "comparison"):
        assert set(order(page, f"#{section} li a")) == set(SENTENCES.values())
    details = order(page, "#errors li:has(b:text('هو')) small")
    assert details == ["7 סיפור nearest gold ישראל IBM"]


def test_the_panel_and_the_chooser_keep_words_apart_from_their_own(visit, folder):
    page = visit(folder / "linked.html")
    page.locator("[data-side=response] .m", has_text="IBM").click()
    assert order(page, "#panel h3") == ["ישראל IBM"]
    page.keyboard.press("ArrowLeft")
    assert order(page, "#panel h3") == ["هو"]
    assert order(page, "#panel dd")[0] == "Linked to ישראל IBM"
    assert order(page, ".candidate > span")[0] == "ישראל IBM sentence 4"
    assert page.input_value("#chooser").startswith(f"\u2068{NAME}\u2069 · F1")


def test_a_foreign_word_does_not_turn_its_sentence():
    english = document("he said שלום to her and left / זה ספר של Intel / 42")
    assert Directions(english).of_sentences == ["ltr", "rtl", "ltr"]
    hebrew = document("New York Times כתב / זה ספר טוב מאוד / 42 / Yes")
    assert Directions(hebrew).of_sentences == ["rtl", "rtl", "rtl", "ltr"]
