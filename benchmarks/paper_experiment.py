"""The test-bed paper's experiment on gum/dev: the rule engine, from Penn trees and from a parser.

It needs spaCy with its pipeline, and WordNet.
"""

import json
from collections.abc import Iterator
from typing import Any

from harness import Workspace, argument_parser, print_table, say, workspace

from sucre.analysis.testbed.results import STAGES

RATES = {"sr2": "SR2", "sr1": "SR1", "gap": "Gap"}


def annotated(space: Workspace, name: str, *options: object) -> str:
    say(f"Annotating {name}")
    space.sucre("load", space.data / "gum/dev", "--corpus", name, "--language", "en", "--replace")
    space.sucre("annotate", "--corpus", name, "--wordnet", *options)
    return name


def testbed(space: Workspace, corpus: str, *options: object) -> Any:
    say(f"Testing {corpus}")
    command = "testbed", "--corpus", corpus, "--rules", "rules-en", "--json", *options
    return json.loads(space.sucre(*command).output)


def with_interval(figure: dict[str, float] | None) -> str:
    if figure is None:
        return "not measured"
    return f"{figure['value']:z.1f} ({figure['low']:z.1f} to {figure['high']:z.1f})"


def rows(results: list[Any]) -> Iterator[list[str]]:
    for kind in ("head", "overlap"):
        scores = (each["detection"][kind] for each in results)
        cells = ("{precision:.1f} / {recall:.1f} / {f1:.1f}".format(**each) for each in scores)
        yield [f"Detector by {kind}: P / R / F", *cells]
    for name, label in (RATES | {"conll": "CoNLL F1"}).items():
        yield [label, *(with_interval(each[name]) for each in results)]
    for name, label in STAGES.items():
        gains = (with_interval(each["stages"][name]["loss"]) for each in results)
        yield [f"Gain from perfect {label}", *gains]
    yield ["Loses most", *(STAGES[each["bottleneck"]] for each in results)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pipeline", default="en_core_web_sm", help="the spaCy pipeline")
    arguments = parser.parse_args()
    with workspace(arguments) as space:
        gold = annotated(space, "paper-gold")
        trees = annotated(space, "paper-trees", "--trees", space.data / "gum-trees")
        parsed = annotated(space, "paper-parsed", "--pipeline", arguments.pipeline)
        results = [testbed(space, trees), testbed(space, parsed, "--gold-corpus", gold)]
    print_table(("", "Penn trees", f"Parsed by `{arguments.pipeline}`"), rows(results))


if __name__ == "__main__":
    main()
