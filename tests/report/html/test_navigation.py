"""Getting about the report by mouse, by keyboard, and by Back, Forward and reload."""

from tests.report.html.pages import explained, markable, selected


def test_the_keyboard_reaches_everything(visit, report):
    page = visit(report)
    page.focus("#chooser")
    for key in ("ArrowDown", "Tab"):
        page.keyboard.press(key)
    for key, expected in (
        ("Enter", ("response", "Rosa Quinn")),
        ("ArrowRight", ("response", "a kite")),
        ("s", ("key", "a kite")),
        ("ArrowDown", ("key", "it")),
        ("ArrowDown", ("key", "the kite")),
        ("ArrowUp", ("key", "it")),
        ("ArrowLeft", ("key", "The boy")),
        ("e", ("response", "The boy")),
        ("e", ("response", "it")),
        ("Shift+E", ("response", "The boy")),
    ):
        page.keyboard.press(key)
        assert selected(page) == expected, key
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('aside') !== null")
    for key in ("Shift+Tab", "Escape"):
        page.keyboard.press(key)
    assert page.locator(".selected").count() == 0


def test_the_mouse_has_every_move(visit, report):
    page = visit(report, "#2")
    for label, expected in (
        ("Next markable", ("response", "Rosa Quinn")),
        ("Next markable", ("response", "a kite")),
        ("Other side", ("key", "a kite")),
        ("Next mention", ("key", "it")),
        ("Next mention", ("key", "the kite")),
        ("Previous mention", ("key", "it")),
        ("Previous markable", ("key", "The boy")),
        ("Next error", ("response", "The boy")),
        ("Next error", ("response", "it")),
        ("Previous error", ("response", "The boy")),
    ):
        page.get_by_role("button", name=label).click()
        assert selected(page) == expected, label
    page.get_by_role("button", name="Clear").click()
    assert explained(page) == ("kite", None)
    assert page.get_by_role("button", name="Next mention").is_disabled()


def test_back_and_forward_retrace_every_click(visit, report):
    page = visit(report)
    steps = [explained(page)]
    for act in (
        markable(page, "response", 2, "She").click,
        lambda: page.select_option("#chooser", index=1),
        markable(page, "key", 1, "a kite").click,
        page.get_by_role("button", name="Next mention").click,
        lambda: page.click("nav a[href='#scores']"),
        page.locator("#errors li a").last.click,
        page.get_by_role("button", name="Clear").click,
    ):
        act()
        steps.append(explained(page))
    assert steps[:4] == [("library", None), ("library", "She"), ("kite", None), ("kite", "a kite")]
    for travel, expected in ((page.go_back, steps[-2::-1]), (page.go_forward, steps[1:])):
        for step in expected:
            travel()
            assert explained(page) == step
    for step in steps[-2::-1]:
        page.go_back()
        page.reload()
        assert explained(page) == step


def test_a_series_of_keys_is_one_step_back(visit, report):
    page = visit(report)
    markable(page, "response", 2, "She").click()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    page.go_back()
    assert explained(page) == ("library", "She")


def test_on_return_from_another_page_the_chooser_names_the_open_document(visit, report):
    page = visit(report)
    page.select_option("#chooser", index=1)
    page.click("nav a[href='#errors']")
    page.click("[data-tags='wrong antecedent,pronoun']")
    page.goto("about:blank")
    for name, words in (("kite", "Rosa Quinn"), ("kite", "Rosa Quinn"), ("library", "Laura Finch")):
        page.go_back()
        assert explained(page)[0] == name and words in page.inner_text("#text")
    assert page.inner_text("#errors h3").startswith("Wrong antecedent, pronoun")


def test_the_keyboard_goes_down_a_list_into_the_text_and_back(visit, flawed):
    page = visit(flawed)
    page.focus("[data-tags=broken]")
    for key in ("Shift+Tab", "Enter", "Tab", "Tab", *["ArrowDown"] * 50):
        page.keyboard.press(key)
    entry, position = page.locator("#comparison li a").nth(50), page.evaluate("scrollY")
    page.keyboard.press("Enter")
    page.wait_for_url(flawed.as_uri() + entry.get_attribute("href"))
    assert page.locator(".selected:focus").count() == 1
    page.go_back()
    page.wait_for_function("(position) => scrollY === position", arg=position)
    assert entry.evaluate("(link) => link === document.activeElement")


def test_a_new_list_or_explanation_starts_at_its_top(visit, flawed):
    page = visit(flawed, "#1/response/9")
    page.set_viewport_size({"width": 768, "height": 600})
    for box, button in (("#comparison .scroll", "broken"), ("#panel", "Next markable")):
        assert page.locator(box).evaluate("(box) => (box.scrollTop = 99, box.scrollTop)") == 99
        page.get_by_role("button", name=button).click()
        assert page.locator(box).evaluate("(box) => box.scrollTop") == 0


def test_an_address_of_nothing_leaves_no_explanation_showing(visit, report):
    for address in ("#1/response/9999", "#1/other/9999", "#1/strings/0"):
        visit(report, "#1/response/1")
        assert explained(visit(report, address)) == ("library", None)
