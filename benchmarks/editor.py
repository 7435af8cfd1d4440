"""How long the editor keeps an annotator waiting on a long text, beside one a tenth as long.

The texts are the novel's opening, as `en` decodes it. Chromium drives `sucre serve` by keyboard,
and each time ends when the page has been painted. Needs playwright, and `chromium` on the PATH.
"""

import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import harness
from harness import Workspace
from novel import opening_chapters
from playwright.sync_api import Page, sync_playwright

SHARES = {"short": 0.008, "long": 0.085}
PAINTED = """async () => {
    while (waiting) await queue;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
}"""
ADVISED = "() => !document.querySelector('[aria-busy=true]')"
KEYS = {
    "Go to the next doubt": "d",
    "Say that it is right, and go on": "Enter",
    "Go to the next markable": "ArrowRight",
    "Delete it": "Delete",
    "Undo": "Control+z",
}


def decode(place: Workspace) -> None:
    for name, share in SHARES.items():
        (place.folder / f"{name}.txt").write_text(opening_chapters(place.data, share), "utf-8")
    paths = (place.folder / f"{name}.txt" for name in SHARES)
    as_text = "--format", "text", "--language", "en"
    place.sucre("load", *paths, "--corpus", "novel", *as_text, "--replace")
    place.sucre("decode", "--corpus", "novel", "--model", "en", "--run", "first")


@contextmanager
def served(place: Workspace) -> Iterator[Page]:
    command = [sys.executable, "-m", "sucre", "serve", "--port", "0", "--db", str(place.db)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1400, "height": 900})
                page.goto(next(iter(server.stdout or ())).strip())
                yield page
        finally:
            server.terminate()


def waits(page: Page, document: str, repeats: int) -> dict[str, float]:
    """The median seconds of each kind of work."""
    origin = page.evaluate("location.origin")
    page.goto(f"{origin}/documents/{document}/edit?annotator=timer")
    page.get_by_role("button", name="Begin").click()
    page.wait_for_function("() => typeof bindings !== 'undefined'")
    page.evaluate("advising")
    seconds = defaultdict(list)

    def clock(work: str, act: Callable[..., object], *arguments: object) -> None:
        taken = harness.call(lambda: (act(*arguments), page.evaluate(PAINTED)))
        seconds[work].append(taken.seconds)

    for _ in range(5):
        clock("Open the document", page.reload)
        clock("Then wait for the model", page.evaluate, "advising.then(() => null)")
    for _ in range(repeats):
        for work, key in KEYS.items():
            clock(work, page.keyboard.press, key)
            page.wait_for_function(ADVISED)
    return {work: median(each) for work, each in seconds.items()}


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=30, help="of each key (30)")
    options = parser.parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        decode(place)
        query = "SELECT {} FROM document ORDER BY word_count"
        ids, words = (place.column(query.format(each)) for each in ("id", "word_count"))
        with served(place) as page:
            short, long = (waits(page, each, options.repeats) for each in ids)
    header = "Seconds to", *(f"{int(each):,} words" for each in words), "Ratio"
    rows = ([e, f"{short[e]:.2f}", f"{long[e]:.2f}", f"{long[e] / short[e]:.1f}"] for e in short)
    harness.print_table(header, rows)


if __name__ == "__main__":
    main()
