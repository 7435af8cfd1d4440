"""Adapt a model to five documents of LitBank, beside that model and training from nothing."""

import random
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import harness
from accuracy import ANNOTATING
from harness import Workspace

MARKABLES = {"none": ("gold",), "spacy": ("gold", "detected")}
"""By annotation. LitBank comes with no tags or syntax, and a detector needs them."""


def load(place: Workspace, name: str, paths: list[Path], annotation: str) -> None:
    place.sucre("load", *paths, "--corpus", name, "--language", "en", "--replace")
    if annotation in ANNOTATING:
        place.sucre("annotate", "--corpus", name, *ANNOTATING[annotation].split())


def measure(place: Workspace, base: str, kind: str) -> list[str]:
    """CoNLL F1 on `dev`: of the base, of training on `few`, and of adapting to it. And the time."""
    adapted, fresh = place.folder / "adapted.sucre", place.folder / "fresh.sucre"
    train, scores = ("train", "--corpus", "few", "--markables", kind), []
    seconds = place.sucre(*train, "--from", base, "--out", adapted).cpu_seconds
    place.sucre(*train, "--out", fresh)
    for model in (base, fresh, adapted):
        run = "--corpus", "dev", "--run", "tried", "--replace"
        place.sucre("decode", *run, "--markables", kind, "--model", model)
        scores.append(f"{place.scores('tried')['conll']['f1']:.2f}")
    return [*scores, f"{seconds:.0f}"]


def rows(place: Workspace, options: Namespace) -> Iterator[list[object]]:
    files = sorted((place.data / "litbank/train").glob("*.conll"))
    for annotation, kinds in MARKABLES.items():
        load(place, "dev", [place.data / "litbank/dev"], annotation)
        for draw in range(options.draws):
            load(place, "few", random.Random(draw).sample(files, options.documents), annotation)
            for kind in kinds:
                yield [annotation, kind, draw, *measure(place, options.model, kind)]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--documents", type=int, default=5)
    parser.add_argument("--draws", type=int, default=2, help="how many samples of documents")
    options = parser.parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        header = (
            "Annotation",
            "Markables",
            "Draw",
            "Unadapted",
            "From nothing",
            "Adapted",
            "Seconds",
        )
        harness.print_table(header, rows(place, options))


if __name__ == "__main__":
    main()
