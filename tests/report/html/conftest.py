import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from tests.report.html.pages import RULES


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page throws, opens a dialog or asks for another file."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def visit(path, address=""):
        page.goto(Path(path).resolve().as_uri() + address)
        return page

    yield visit
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def report(sucre, demo_folder, tmp_path_factory):
    """Of rules that link every pronoun to the markable before it, against the demo's model."""
    folder = shutil.copytree(demo_folder, tmp_path_factory.mktemp("report") / "demo")
    with chdir(folder):
        Path("near.fdl").write_text(RULES)
        sucre.ok("decode --corpus demo-dev --rules near.fdl --run near")
        sucre.ok("report --run near --against demo --out report.html")
    return folder / "report.html"


@pytest.fixture(scope="session")
def flawed(sucre, demo_folder, tmp_path_factory):
    """A report with long lists. Beside it are the runs gold-MODE and found-MODE of demo-train.

    Some gold markables are cut to their heads or deleted, so that the detector makes every kind of
    error. The rules on gold markables choose far antecedents, which are seldom the nearest mates.
    """
    folder = shutil.copytree(demo_folder, tmp_path_factory.mktemp("flawed") / "demo")
    with chdir(folder):
        Path("near.fdl").write_text(RULES)
        Path("far.fdl").write_text(RULES + "promote far 0.1: m2.mrknum - m1.mrknum > 3")
        sucre.ok("drop --run demo")
        sucre.ok("sql --write", "DELETE FROM markable WHERE id % 11 = 0")
        cut = "SET begin_word_id = head_word_id, end_word_id = head_word_id WHERE id % 5 = 0"
        sucre.ok("sql --write", f"UPDATE markable {cut}")
        for mode in ("full", "noun", "pronoun"):
            decode = f"decode --corpus demo-train --mode {mode}"
            sucre.ok(f"{decode} --rules far.fdl --markables gold --run gold-{mode}")
            sucre.ok(
                f"{decode} --rules near.fdl --markables detected --run found-{mode}",
                *("--convention", "no-possessives"),
            )
        sucre.ok("report --run gold-full --against found-full --out report.html")
    return folder / "report.html"
