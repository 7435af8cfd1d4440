"""Nothing is covered or cut, on a screen of any width or on paper."""

import pytest

# The tables, lists and figures that reach past their section, their own box or each other.
FAULTS = """() => {
  const faults = [], box = (each) => each.getBoundingClientRect();
  const name = (each) => `${each.tagName} ${each.textContent.trim().slice(0, 30)}`;
  for (const each of document.querySelectorAll("table, .examples, .facts, select, aside")) {
    const [own, outer] = [each, each.closest("section")].map(box);
    if (own.left < outer.left || own.right > outer.right) faults.push(`${name(each)} sticks out`);
    if (own.right > box(each.parentNode).right + 1) faults.push(`${name(each)} overflows`);
  }
  for (const each of document.querySelectorAll("td, th, button, .halves, #panel")) {
    if (each.scrollWidth > each.clientWidth + 1) faults.push(`${name(each)} is cut`);
  }
  for (const list of document.querySelectorAll(".examples")) {
    for (const table of list.closest("section").querySelectorAll("table")) {
      const [a, b] = [table, list].map(box);
      if (a.right > b.left && a.bottom > b.top) faults.push(`${name(table)} is covered`);
    }
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...faults, "the page scrolls sideways"] : faults;
}"""
SCROLLING = """() => [...document.querySelectorAll("main *")]
  .filter((e) => getComputedStyle(e).overflowY !== "visible" && e.scrollHeight > e.clientHeight + 1)
  .map((each) => each.id || each.className)"""


@pytest.mark.parametrize("width", [375, 768, 1120, 1440])
def test_nothing_is_covered_or_cut(visit, flawed, width):
    page = visit(flawed, "#1/response/9")
    page.set_viewport_size({"width": width, "height": 900})
    # As a large corpus and a user's own names would have it.
    page.evaluate("""() => {
      for (const each of document.querySelectorAll(".counts button")) each.textContent = "8,888";
      for (const each of document.querySelectorAll(".name, option")) each.append("_x".repeat(20));
    }""")
    assert page.evaluate(FAULTS) == []


def test_a_list_shows_many_examples_at_once(visit, flawed):
    page = visit(flawed)
    box, ninth = (page.locator(f"#comparison {each}") for each in (".scroll", "li:nth-child(9)"))
    assert ninth.bounding_box()["y"] < box.bounding_box()["y"] + box.bounding_box()["height"]


def test_paper_has_the_whole_list_and_the_whole_explanation(visit, flawed):
    page = visit(flawed, "#1/response/9")
    page.set_viewport_size({"width": 700, "height": 500})
    assert set(page.evaluate(SCROLLING)) == {"scroll", "panel"}
    page.emulate_media(media="print")
    assert page.evaluate(SCROLLING) == page.evaluate(FAULTS) == []

    count = """() => ["#comparison li", "#panel details:not([open])"]
      .map((query) => document.querySelectorAll(query).length)"""
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = ({count})()))")
    on_screen = page.evaluate(count)
    page.pdf()
    listed = int(page.inner_text("#comparison [aria-pressed=true] strong"))
    assert page.evaluate("printed") == [listed, 0]
    assert page.evaluate(count) == on_screen and on_screen[0] < listed
