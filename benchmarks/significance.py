"""How often `sucre experiment` calls noise significant, and whether it finds a real feature.

Each trial of noise draws new random numbers, a new sample of gum/train, and new folds and seeds.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Workspace, argument_parser, print_table, say, use_one_thread, workspace

LEVEL = 0.05


def with_soon(space: Workspace, name: str, expression: str) -> Path:
    path = space.folder / f"{name}.fdl"
    path.write_text(f'include "soon"\n{name}: {expression}\n', "utf-8")
    return path


def against_soon(space: Workspace, features: Path, *options: object) -> Any:
    command = "experiment", features, "soon", "--corpus", space.corpus("gum/train"), "--json"
    return json.loads(space.sucre(*command, *options).output)


def draw_noise(space: Workspace, seed: int) -> None:
    numbers, path = random.Random(seed), space.folder / "noise.csv"
    ids = space.column("SELECT id FROM markable WHERE source = 'gold'")
    path.write_text("id,noise\n" + "".join(f"{i},{numbers.random()}\n" for i in ids), "utf-8")
    space.sucre("import-features", path, "--level", "markable")


def noise_row(space: Workspace, trials: int, *options: object) -> list[object]:
    features, results = with_soon(space, "noise", "m1.noise * m2.noise"), []
    for trial in range(trials):
        draw_noise(space, trial)
        results.append(result := against_soon(space, features, "--seed", trial, *options))
        say(f"Trial {trial + 1}: {result['difference']:+.2f}, p = {result['p']:.3f}")
    return ["noise", results[0]["documents"], trials, *summary(results)]


def summary(results: list[Any]) -> Iterator[object]:
    yield sum(each["p"] < LEVEL for each in results)
    for key in ("difference", "low", "high"):
        yield f"{sum(each[key] for each in results) / len(results):+.2f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=("noise", "same_head"), help="one of the two rows")
    parser.add_argument("--trials", type=int, default=40, help="of noise")
    parser.add_argument("--documents", type=int, default=12, help="in a trial of noise")
    parser.add_argument("--classifier", default="ranker")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    options = "--classifier", arguments.classifier, "--jobs", arguments.jobs
    use_one_thread()

    def rows(space: Workspace) -> Iterator[list[object]]:
        space.corpus("gum/train")
        if arguments.only != "same_head":
            yield noise_row(space, arguments.trials, "--documents", arguments.documents, *options)
        if arguments.only != "noise":
            features = with_soon(space, "same_head", "lower(m1h.lemma) == lower(m2h.lemma)")
            result = against_soon(space, features, *options)
            say(f"same_head: p = {result['p']:.2g}")
            yield ["same_head", result["documents"], 1, *summary([result])]

    with workspace(arguments) as space:
        header = "Added to `soon`", "Documents", "Trials", "p < 0.05", "Difference", "Low", "High"
        print_table(header, rows(space))


if __name__ == "__main__":
    main()
