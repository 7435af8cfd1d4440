"""Commands that find features, and measure what they are worth."""

from pathlib import Path
from typing import Any

from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, print_record
from sucre.cli.options import Option
from sucre.cli.parameters import parse_parameters


@command(
    Workbench.try_,
    features="A file whose names the expression may use, besides the run's own.",
    documents=Option(int, "Use a sample of this many; by default, up to 8,000 markables.", "N"),
    examples=Option(int, "How many of each outcome.", "N"),
)
def try_(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Show what a feature says of a run's links and errors, without retraining."""
    from sucre.report.terminal.discovery import profile_text

    print_record(bench.try_(**options), as_json, profile_text)


@command(
    Workbench.suggest,
    out=Option(Path, "The feature file to write.", "FILE"),
    documents=Option(int, "Use a sample of this many; by default, up to 60,000 markables.", "N"),
    jobs="Spread the models of cross-validation over this many processes.",
)
def suggest(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Search the language for features that explain a run's errors, and write them to a file."""
    from sucre.report.terminal.discovery import suggestions_text

    print_record(bench.suggest(**options), as_json, suggestions_text)


@command(
    Workbench.experiment,
    features="The feature file to judge, or a shipped name.",
    mode="Which anaphors to resolve and score.",
    markables="With `detected`, each model learns a detector too.",
    seed="The same seed gives the same folds and models.",
    jobs="Spread the models over this many processes.",
)
def experiment(
    bench: Bench, param: list[str] | None, *, as_json: bool = False, **options: Any
) -> None:
    """Test one feature file against another, by training both over folds and seeds."""
    from sucre.report.terminal.experiments import experiment_text

    print_record(
        bench.experiment(param=parse_parameters(param), **options), as_json, experiment_text
    )


@command(
    Workbench.ablate,
    jobs="Spread the models over this many processes.",
    mode="Which anaphors to resolve and score.",
    seed="The same seed gives the same folds and models.",
)
def ablate(
    bench: Bench,
    param: list[str] | None,
    *,
    no_cache: bool = False,
    as_json: bool = False,
    **options: Any,
) -> None:
    """Measure what each feature or group is worth, by cross-validation over documents."""
    from sucre.report.terminal.experiments import ablation_text

    print_record(bench.ablate(param=parse_parameters(param), **options), as_json, ablation_text)
