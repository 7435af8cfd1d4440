"""The report's lists and panels, `errors`, `compare` and `explain` agree on what is right."""

import json
from collections import Counter

import pytest

from sucre.analysis.errors import KINDS

# Clicks every entry of a list, and gives what the entry says and what the page then shows.
OPEN_ALL = """(button) => {
  button.click();
  const section = button.closest("section"), more = section.querySelector(".scroll > button");
  while (!more.hidden) more.click();
  const texts = (query) => [...document.querySelectorAll(query)].map((each) => each.textContent);
  return [...section.querySelectorAll("li")].map((entry) => {
    entry.querySelector("a").click();
    const marked = [...document.querySelectorAll("#text .selected")].map((e) => e.cloneNode(true));
    for (const each of marked) each.querySelectorAll("sub, .badge").forEach((e) => e.remove());
    return {
      words: entry.querySelector("b").textContent.slice(1, -1),
      details: entry.querySelector("small").textContent,
      document: document.getElementById("chooser").value.split(" · ")[0],
      marked: marked.map((each) => each.textContent).join(""),
      badge: document.querySelector("#text .selected").dataset.error ?? null,
      heading: texts("#panel h3 bdi")[0],
      id: +texts("#panel > small")[0].match(/\\d+/)[0],
      verdict: texts("#panel h3 .tag")[0],
      change: texts("#panel .tag.change")[0] ?? null,
      facts: texts("#panel dd"),
    };
  });
}"""


def letters(text):
    return "".join(each for each in text if each.isalnum())


def opened(page, tags):
    """The entries of a list, each of which must open the markable that it quotes."""
    button = page.locator(f"[data-tags='{tags}']")
    entries = button.evaluate(OPEN_ALL) if button.count() else []
    for each in entries:
        assert each["heading"] == each["words"] and each["details"].startswith(each["document"])
        assert letters(each["marked"]).startswith(letters(each["words"].split("…")[0]))
    return entries


def check_errors(page, examples):
    for kind in KINDS:
        expected = [each for each in examples if each["kind"] == kind]
        for entry, example in zip(opened(page, kind), expected, strict=True):
            assert entry["verdict"] == entry["badge"] == kind
            assert f"[{entry['words']}]" in example["context"]
            decision, gold = entry["facts"][:2]
            assert example["chosen"] is None or decision == f'Linked to "{example["chosen"]}".'
            assert decision.startswith("Linked") == (example["chosen"] is not None)
            assert (example["gold"] or "") in gold and "It was chosen" not in gold
            assert kind == "missed markable" or example["gold"] is None or "This mode" not in gold


def check_changes(page, comparison):
    for tag in ("fixed", "broken"):
        for entry, change in zip(opened(page, tag), comparison[tag], strict=True):
            assert entry["change"] == tag and change["error"] in entry["details"]
            verdict = ("right", None) if tag == "fixed" else (change["error"],) * 2
            assert (entry["verdict"], entry["badge"]) == verdict
            assert entry["facts"][0].startswith("Linked") == (change["antecedent"] is not None)
            assert letters(entry["marked"]) == letters(change["anaphor"])


@pytest.mark.parametrize(
    ("run", "against", "options"),
    [
        ("gold-full", "found-full", "--match exact"),
        ("found-full", "gold-full", "--match head --no-reasons"),
        ("found-full", "gold-noun", "--match partial --no-singletons"),
        ("found-noun", "gold-noun", "--match exact"),
        ("gold-noun", "found-full", "--match head"),
        ("found-noun", "gold-full", "--match partial --no-reasons"),
        ("found-pronoun", "gold-pronoun", "--match exact --no-reasons"),
        ("gold-pronoun", "found-full", "--match head --no-singletons"),
        ("found-pronoun", "gold-pronoun", "--match partial"),
    ],
)
def test_every_entry_agrees_with_the_panel_that_it_opens(
    visit, sucre, flawed, monkeypatch, tmp_path, run, against, options
):
    monkeypatch.chdir(flawed.parent)
    out, judging = tmp_path / "report.html", options.removesuffix(" --no-reasons")
    sucre.ok(f"report --run {run} --against {against} --no-testbed {options} --out", out)
    comparison = json.loads(sucre.ok(f"compare {run} {against} --json {judging}"))
    errors = json.loads(sucre.ok(f"errors --run {run} --json {judging}"))["examples"]
    assert errors and (comparison["fixed"] or comparison["broken"])
    page = visit(out)
    check_errors(page, errors)
    check_changes(page, comparison)


@pytest.mark.parametrize("match", ["exact", "head"])
@pytest.mark.parametrize("mode", ["full", "noun", "pronoun"])
def test_explain_and_errors_agree_with_compare(sucre, flawed, monkeypatch, mode, match):
    monkeypatch.chdir(flawed.parent)
    runs, options = (f"found-{mode}", f"gold-{mode}"), f"--json --match {match}"
    comparison = json.loads(sucre.ok(f"compare {' '.join(runs)} {options}"))
    for run, tag in zip(runs, ("broken", "fixed"), strict=True):
        errors = json.loads(sucre.ok(f"errors --run {run} {options}"))["examples"]
        changes = Counter((each["document"], each["error"]) for each in comparison[tag])
        assert changes <= Counter((each["document"], each["kind"]) for each in errors)
    for tag in ("fixed", "broken"):
        for change in comparison[tag][:2]:
            line = f"explain --run {runs[0]} {options} --markable {change['markable_id']}"
            found = json.loads(sucre.ok(line))
            expected = (True, None) if tag == "fixed" else (False, change["error"])
            assert (found["right"], found["error"]) == expected


def test_a_markable_that_only_the_other_run_has_is_marked_and_explained(visit, flawed):
    page = visit(flawed, "#1/response/1")
    entry = page.locator("#comparison li a[href*=other]").first
    words = entry.locator("b").inner_text()[1:-1]
    entry.click()
    assert " ".join(page.locator("#text .selected").all_inner_texts()) == words
    assert words in page.inner_text("#panel h3")
    assert "only the other run has this false markable" in page.inner_text("#panel")
    page.keyboard.press("ArrowRight")
    assert page.locator("#text .m.selected").count() == page.locator("#text .selected").count() > 0
