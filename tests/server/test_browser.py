"""The editor in Chromium, on a server of its own, and judged by what is then in the database."""

from pathlib import Path

import pytest

from sucre import Workbench

HEBREW = """# newdoc id = story
1	דנה	_	PROPN	_	_	2	nsubj	_	Entity=(e1)
2	קנתה	_	VERB	_	_	0	root	_	_
3	ספר	_	NOUN	_	_	2	obj	_	Entity=(e2)
4	<img/src=x>	_	ADJ	_	_	3	amod	_	_

1	היא	_	PRON	_	_	2	nsubj	_	Entity=(e1)
2	קראה	_	VERB	_	_	0	root	_	_

"""
ROSA = ["Rosa Quinn", "her", "Rosa", "her", "She", "Her"]


class Tab:
    def __init__(self, page, server):
        self.page, self.server = page, server
        page.goto(server.url)

    def correct(self, document="kite", name="ana", source="gold", corpus="demo-dev"):
        page = self.page
        page.goto(f"{self.server.origin}/corpus?name={corpus}&annotator={name}")
        page.locator("tr", has_text=document).get_by_role("link").last.click()
        page.wait_for_selector("#text, .begin")
        if page.locator(".begin").count():
            page.check(f'[name=source][value="{source}"]')
            page.get_by_role("button", name="Begin").click()
        return self.ready()

    def ready(self):
        self.page.wait_for_function("() => typeof bindings !== 'undefined'")
        return self

    def idle(self):
        self.page.wait_for_function("() => !waiting && !document.querySelector('[aria-busy=true]')")
        return self

    def press(self, *keys):
        """With no pause between them."""
        for key in keys:
            self.page.keyboard.press(key)
        return self.idle()

    def word(self, string, number=0):
        return self.page.locator("[data-word]").get_by_text(string, exact=True).nth(number)

    def click(self, string, *modifiers):
        self.word(string).click(modifiers=modifiers)
        return self.idle()

    def drag(self, first, last):
        self.word(first).drag_to(self.word(last))
        return self.idle()

    def text(self, selector):
        return self.page.inner_text(selector)

    def is_as_if_reloaded(self):
        self.press("Escape", "Escape")
        shown = self.page.inner_html("#text tbody")
        self.page.reload()
        return shown.split() == self.ready().page.inner_html("#text tbody").split()


@pytest.fixture
def open_tab(browser):
    """The test fails if a page throws, or asks anything of another origin."""
    contexts, faults = {}, []

    def open_tab(server, **options):
        key = repr(options)
        if key not in contexts:
            contexts[key] = browser.new_context(
                **{"viewport": {"width": 1400, "height": 900}} | options
            )
        page = contexts[key].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on(
            "request", lambda asked: asked.url.startswith(server.origin) or faults.append(asked)
        )
        return Tab(page, server)

    yield open_tab
    for context in contexts.values():
        context.close()
    assert not faults


@pytest.fixture
def server(workspace, start_server):
    return start_server()


def stored(run="ana", db=None):
    with Workbench(db) as bench:
        chains = bench.chains(run=run, singletons=True).groupby("entity", sort=False)["text"]
        return [list(texts) for _, texts in chains]


def test_by_keyboard_from_nothing(bench, db, start_server, open_tab):
    tab = open_tab(start_server("--db", db)).correct(source="", corpus="dev")
    tab.press("a", "Shift+ArrowRight", "Enter", "a", *["ArrowRight"] * 6, "Enter")
    tab.press("a", "ArrowDown", "Enter", "Shift+ArrowRight", "a", *["ArrowRight"] * 3, "Enter")
    assert stored(db=db) == [["Rosa Quinn"], ["her"], ["The boy"], ["it"]]
    tab.press("ArrowLeft", "ArrowLeft").press(
        "l", *"rosa", "Enter", "ArrowRight", "m", *"it", "Enter"
    )
    assert stored(db=db) == [["Rosa Quinn", "her"], ["The boy", "it"]]
    tab.press("ArrowDown", "s", "Shift+ArrowUp", "ArrowLeft", "Delete", "ArrowLeft")
    tab.press("n", *"Dame", "Enter")
    assert stored(db=db) == [["Rosa Quinn", "her"], ["carried it"]]
    assert tab.text("#list").split() == ["1", "Dame", "2"]
    tab.press(*["Control+z"] * 4, "Control+Shift+z")
    assert stored(db=db) == [["Rosa Quinn", "her"], ["The boy"], ["it"]]
    assert tab.is_as_if_reloaded()
    assert "Reopen it" in tab.press("Control+Enter", "ArrowRight", "Delete").text("#status")
    assert bench.accept(run="ana").loc[0, "markables"] == 4


def test_by_mouse(server, open_tab):
    tab = open_tab(server).correct()
    tab.drag("carried", "to").click("hill", "Shift").click("wind", "Control")
    assert ["carried it to a hill", "The wind"] in stored()
    tab.word("made").dblclick()
    tab.idle().click("for", "Alt")
    assert ["made for"] in stored()
    entity = tab.click("boy").page.locator("#list li", has_text="Rosa Quinn")
    entity.hover()
    entity.get_by_role("button", name="Merge").click()
    assert len(tab.idle() and stored()[0]) == 11
    tab.click("her").click("her").page.get_by_role("button", name="Delete").click()
    assert "Deleted “her brother”" in tab.idle().text("#status")
    assert tab.is_as_if_reloaded()
    tab.page.get_by_role("button", name="History").click()
    tab.page.get_by_role("button", name="Go back to here").last.click()
    assert tab.idle() and stored()[0] == ROSA


def test_the_next_doubt_is_the_error_and_a_suggestion_mends_it(server, open_tab, sucre):
    kite = "SELECT markable_id FROM markable_text WHERE document = 'kite' AND text = 'the kite'"
    sucre.ok("sql --write", f"UPDATE markable SET entity = 'alone' WHERE id IN ({kite})")
    tab = open_tab(server).correct().press("d")
    visited = [tab.text("#panel h3")]
    while visited[-1] != "“the kite”" and len(visited) < 4:
        visited.append(tab.press("Enter").text("#panel h3"))
    assert visited[-1] == "“the kite”" and "a kite" in tab.text("#panel li")
    tab.press("1")
    assert ["a kite", "it", "the kite", "his kite"] in stored()
    assert tab.correct().press("d").text("#panel h3") != "“the kite”"


def test_two_annotators_differences_are_settled_side_by_side(server, open_tab):
    tab = (
        open_tab(server)
        .correct(name="ana")
        .click("He")
        .press("Shift+S")
        .click("wind")
        .press("Delete")
    )
    tab.correct(name="ben").click("hill").press("Shift+ArrowRight").drag("made", "for")
    page = tab.page
    page.goto(f"{server.origin}/corpus?name=demo-dev")
    page.get_by_role("button", name="Show").first.click()
    assert page.locator("tr.main td").nth(-2).inner_text() == "4"
    page.get_by_role("link", name="Settle").click()
    page.fill("[name=annotator]", "judge")
    page.keyboard.press("Enter")
    assert tab.ready().text("thead").split() == ["#", "judge", "ben"]
    assert page.locator("#text .badge").count() == 4
    tab.press("f", "t", "t", "t", "t")
    assert "No differences" in tab.text("#panel") and not page.locator("#text .badge").count()
    assert stored("judge") == stored("ben") != stored("ana")
    assert tab.is_as_if_reloaded()


def test_two_tabs_do_not_overwrite_each_other(server, open_tab):
    one, other = open_tab(server).correct(), open_tab(server)
    other.page.route("**/version?*", lambda route: route.fulfill(json={"version": 1}))
    other.correct().click("boy")
    one.click("wind").press("Delete")
    other.press("Delete", "ArrowRight", "Delete")
    assert "Your last edit was not made" in other.text("#alarm")
    assert other.page.inner_text("#text") == one.page.inner_text("#text")
    assert any("The boy" in chain for chain in stored())
    other.click("boy").press("Delete")
    one.page.get_by_text("changed elsewhere").wait_for()
    assert other.page.inner_text("#text") == one.page.inner_text("#text")


def test_when_the_server_dies_the_page_says_so_and_what_was_saved_stays(server, open_tab):
    tab = open_tab(server).correct().click("wind").press("Delete").click("boy")
    assert tab.text("#status") == "Saved. Deleted “The wind”"
    shown = tab.text("#text")
    server.kill()
    tab.page.get_by_text("Edits cannot be saved").wait_for()
    tab.press("Delete")
    assert "was not saved" in tab.text("#alarm") and tab.text("#status") == "Not saved"
    assert tab.text("#text") == shown and ["The wind"] not in stored()

    server.start()
    tab.page.get_by_role("button", name="Try again").click()
    assert "address that sucre serve printed" in tab.idle().text("#alarm")
    open_tab(server)
    tab.page.get_by_role("button", name="Try again").click()
    assert tab.idle().text("#status") == "Saved. Deleted “The boy”" and tab.page.is_hidden("#alarm")


def test_a_save_that_the_database_refuses_is_not_shown_as_made(server, open_tab, sucre):
    tab = open_tab(server).correct().click("wind")
    sucre.ok(
        "sql --write",
        "CREATE TRIGGER full BEFORE INSERT ON run_edit BEGIN SELECT RAISE(ABORT, 'no room'); END",
    )
    shown = tab.text("#text")
    assert "no room" in tab.press("Delete").text("#alarm")
    assert tab.text("#text") == shown and ["The wind"] in stored()


def test_right_to_left_text_with_markup_in_it(server, open_tab, sucre):
    Path("he.conllu").write_text(HEBREW, "utf-8")
    sucre.ok("load he.conllu --corpus he --language he")
    tab = open_tab(server).correct("story", corpus="he")
    assert tab.word("דנה").bounding_box()["x"] > tab.word("ספר").bounding_box()["x"]
    tab.press("ArrowLeft", "ArrowLeft", "Shift+ArrowLeft")
    assert stored() == [["דנה", "היא"], ["ספר <img/src=x>"]]
    assert "No model has decoded" in tab.text("#panel")
    tab.press("n", "End", "Enter", "h")
    assert "<img/src=x>" in tab.text("#list") and "<img/src=x>" in tab.text("#edits")
    assert not tab.page.locator("img").count()
    tab.press("Escape").page.dispatch_event("#text", "keydown", {"key": "ג", "code": "KeyD"})
    assert "No model has decoded" in tab.idle().text("#status")


@pytest.mark.parametrize("width", [360, 800, 1400])
def test_the_controls_and_the_selection_stay_in_view(server, open_tab, width):
    tab = open_tab(server, viewport={"width": width, "height": 700}, color_scheme="dark")
    for path in ("/", "/corpus?name=demo-dev", "/run?name=demo", "/documents/13"):
        assert tab.page.goto(server.origin + path).ok
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= width
    tab.correct().press(*["ArrowRight"] * 22)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= width
    is_on_top = """(shown) => {
        const { x, y, width, height } = shown.getClientRects()[0];
        return shown.contains(document.elementFromPoint(x + width / 2, y + height / 2)); }"""
    for selector in ("#text .selected", "#status", "#panel h3", "#filter", "[data-command=zero]"):
        assert tab.page.locator(selector).first.evaluate(is_on_top), selector
