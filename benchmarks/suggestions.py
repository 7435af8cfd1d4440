"""Unedited rounds of `sucre suggest`, from `soon`; and how long `sucre try` takes beside training.

Each round trains on `train`, decodes `train`, and takes the suggestions for that run. `dev` is only
scored. Times are processor seconds of whole commands with one thread.
"""

from collections.abc import Iterator

from accuracy import LOADING
from harness import Workspace, argument_parser, print_table, say, use_one_thread, workspace

HEADER = (
    "Corpus",
    "Round",
    "Features",
    "CoNLL F1 on `dev`",
    "Suggest s",
    "Train s",
    "Try s",
    "Ratio",
)
TRIED = "lower(m1h.lemma) == lower(m2h.lemma)"


def rounds(space: Workspace, name: str, count: int) -> Iterator[list[object]]:
    loading = LOADING[name].removeprefix("--language").split()
    train, dev = (space.corpus(f"{name}/{part}", *loading) for part in ("train", "dev"))
    features, suggesting = "soon", ""
    for number in range(count + 1):
        run = f"{name}-{number}"
        model = space.folder / f"{run}.sucre"
        training = space.sucre("train", "--corpus", train, "--features", features, "--out", model)
        space.sucre("decode", "--corpus", dev, "--model", model, "--run", f"{run}-dev", "--replace")
        trying = space.sucre("try", TRIED, "--run", f"{run}-dev")
        listed = space.sucre("check", features).output.splitlines()
        yield [
            *(name, number, sum(line.startswith("link") for line in listed)),
            f"{space.scores(f'{run}-dev')['conll']['f1']:.2f}",
            *(suggesting, f"{training.cpu_seconds:.0f}", f"{trying.cpu_seconds:.1f}"),
            f"{trying.cpu_seconds / training.cpu_seconds:.3f}",
        ]
        if number < count:
            space.sucre("decode", "--corpus", train, "--model", model, "--run", run, "--replace")
            features = str(space.folder / f"{name}-{number + 1}.fdl")
            used = space.sucre("suggest", "--run", run, "--out", features)
            say(f"{used.output}Peak memory: {used.megabytes:.0f} MB")
            suggesting = f"{used.cpu_seconds:.0f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", action="append", choices=LOADING, help="may be repeated")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    use_one_thread()
    with workspace(arguments) as space:
        names = arguments.corpus or ("gum", "democrat")
        print_table(
            HEADER, (row for name in names for row in rounds(space, name, arguments.rounds))
        )


if __name__ == "__main__":
    main()
