"""Commands for feature files, links and feature tables."""

from typing import Any

from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, progress
from sucre.corpus.errors import SucreError
from sucre.report.terminal.tables import table


@command(Workbench.check)
def check(bench: Bench, features: str) -> None:
    """Check a feature file, and list its features."""
    checked = bench.check(features)
    print(table(checked.columns, checked.rows))
    if mistakes := sum(warning.is_mistake for warning in checked.warnings):
        raise SucreError(f"{checked.name} has {mistakes} mistake{'s' * (mistakes > 1)}.")
    verdict = "compiles, with warnings" if checked.warnings else "is correct"
    progress.note(f"{checked.name} {verdict}.")


@command(Workbench.links, features="Use this file's admit statements.")
def links(bench: Bench, **options: Any) -> None:
    """Generate links with their gold status, and store them as a run."""
    bench.links(**options)


@command(
    Workbench.extract, out="A .csv, .parquet or .svm file.", format="csv, parquet or svmlight."
)
def extract(bench: Bench, **options: Any) -> None:
    """Write a table of feature values, for any outside learner."""
    if options["out"] is None and not options["show_sql"]:
        raise SucreError("give --out FILE, or --show-sql")
    bench.extract(**options)


@command(Workbench.import_features, level="What its ids are of; by default, its header says.")
def import_features(bench: Bench, **options: Any) -> None:
    """Add word, markable or link features from a file, by id."""
    print(f"Stored {', '.join(bench.import_features(**options))}.")


@command(Workbench.store_features)
def store_features(bench: Bench, **options: Any) -> None:
    """Store a file's atomic features as columns."""
    print(f"Stored {', '.join(bench.store_features(**options))}.")
