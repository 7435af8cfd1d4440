"""Adapt a model to five documents of LitBank, beside that model and training from nothing."""

import random
from collections.abc import Iterator

import harness
from accuracy import ANNOTATING
from harness import Workspace


def measure(place: Workspace, base: str, draw: int, documents: int) -> Iterator[list[object]]:
    files = sorted((place.data / "litbank/train").glob("*.conll"))
    few = "--corpus", "few"
    chosen = random.Random(draw).sample(files, documents)
    place.sucre("load", *chosen, *few, "--language", "en", "--replace")
    place.sucre("annotate", *few, *ANNOTATING["spacy"].split())
    adapted, fresh = place.folder / "adapted.sucre", place.folder / "fresh.sucre"
    for kind in ("gold", "detected"):
        markables, scores = ("--markables", kind), []
        seconds = place.sucre(
            "train", *few, *markables, "--from", base, "--out", adapted
        ).cpu_seconds
        place.sucre("train", *few, *markables, "--out", fresh)
        for model in (base, fresh, adapted):
            run = "--corpus", "litbank/dev", "--run", "tried", "--replace"
            place.sucre("decode", *run, *markables, "--model", model)
            scores.append(f"{place.scores('tried')['conll']['f1']:.2f}")
        yield [draw, kind, *scores, f"{seconds:.0f}"]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--documents", type=int, default=5)
    parser.add_argument("--draws", type=int, default=2, help="how many samples of documents")
    options = parser.parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        dev = place.corpus("litbank/dev")
        place.sucre("annotate", "--corpus", dev, *ANNOTATING["spacy"].split())
        draws = (measure(place, options.model, n, options.documents) for n in range(options.draws))
        header = ["Draw", "Markables", "Unadapted", "From nothing", "Adapted", "Adapting s"]
        harness.print_table(header, (row for rows in draws for row in rows))


if __name__ == "__main__":
    main()
