"""From twenty text files to an adapted model and its gain, by the commands of the manual.

The files are a corpus's documents as bare text. Its own labels stand for the corrections, and come
back through brat's format. Fifteen texts are learned from, and five are held out.
"""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import Workspace

SIZES = {"mine": 15, "held-out": 5}
SOURCES = {
    "litbank": {"mine": "litbank/train", "held-out": "litbank/dev"},
    "ontogum": dict.fromkeys(SIZES, "ontogum/dev"),
    "gum": dict.fromkeys(SIZES, "gum/dev"),
}
UNMARKED_SINGLETONS = {"ontogum"}
AS_TEXT = "--format", "text", "--language", "en"


def deal_files(place: Workspace, sources: dict[str, str], folder: Path, draw: int) -> None:
    """Write the texts of each part to PART/, and their corrections to PART-corrected/."""
    unused = {}
    for source in dict.fromkeys(sources.values()):
        out = folder / source.replace("/", "-")
        place.sucre("export", "--corpus", place.corpus(source), "--format", "brat", "--out", out)
        unused[source] = sorted(out.glob("*.txt"))
        random.Random(draw).shuffle(unused[source])
    for part, source in sources.items():
        texts, corrected = folder / part, folder / f"{part}-corrected"
        texts.mkdir()
        corrected.mkdir()
        for text in (unused[source].pop() for _ in range(SIZES[part])):
            shutil.copy(text, texts)
            shutil.copy(text, corrected)
            shutil.copy(text.with_suffix(".ann"), corrected)


def measure(place: Workspace, model: str, singletons: str) -> list[str]:
    for part in SIZES:
        place.sucre("load", place.folder / part, "--corpus", part, *AS_TEXT)
        place.sucre("load", place.folder / f"{part}-corrected", "--corpus", part, "--run", part)
        place.sucre("accept", "--run", part)
    adapted, detected = place.folder / "mine.sucre", ("--markables", "detected")
    train = "train", "--from", model, "--corpus", "mine", *detected, singletons
    seconds = place.sucre(*train, "--out", adapted).cpu_seconds
    for run, its_model in (("before", model), ("after", adapted)):
        place.sucre("decode", "--corpus", "held-out", "--run", run, "--model", its_model, *detected)
    compared = json.loads(place.sucre("compare", "after", "before", "--json", singletons).output)
    conll = compared["metrics"]["conll"]
    return [
        *(f"{conll[name]:.1f}" for name in ("other_f1", "f1")),
        f"{conll['difference']:+.1f}",
        f"{conll['low']:+.1f} to {conll['high']:+.1f}",
        f"{seconds:.0f}",
    ]


def rows(place: Workspace, model: str, names: list[str], draws: int) -> Iterator[list[object]]:
    for name in names:
        singletons = "--no-singletons" if name in UNMARKED_SINGLETONS else "--singletons"
        for draw in range(draws):
            shutil.rmtree(folder := place.folder / f"{name}-{draw}", ignore_errors=True)
            folder.mkdir()
            deal_files(place, SOURCES[name], folder, draw)
            yield [name, draw, *measure(Workspace(place.data, folder), model, singletons)]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--only", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--draws", type=int, default=2, help="how many samples of documents")
    options = parser.parse_args()
    harness.use_one_thread()
    header = "Corrections", "Draw", "Before", "After", "Gain", "95% interval", "Seconds"
    with harness.workspace(options) as place:
        harness.print_table(header, rows(place, options.model, options.only, options.draws))


if __name__ == "__main__":
    main()
