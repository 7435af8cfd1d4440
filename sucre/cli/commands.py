"""The commands, in the order that help lists them. Each calls `Workbench`, and prints."""

import ast
import csv
import gc
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import Any, TypeAlias

from sucre.api import scores
from sucre.api.workbench import Workbench
from sucre.cli.app import app, command, progress
from sucre.cli.options import Option
from sucre.corpus.errors import SucreError
from sucre.report.terminal.tables import table

__all__ = ["app"]

Bench: TypeAlias = Any
"""A `Workbench` whose methods return their jobs' records, and not frames."""


def _print(record: Any, as_json: bool, text: Callable[[Any], str]) -> None:
    print(json.dumps(record.as_dict(), indent=2) if as_json else text(record))


def _parse_parameters(settings: list[str] | None) -> dict[str, Any]:
    """NAME=VALUE, where the value is a Python literal or else a string."""
    parameters: dict[str, Any] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise SucreError(f"--param takes NAME=VALUE, not '{setting}'")
        if name.strip() in parameters:
            progress.note(f"--param {name.strip()} is repeated, but only the last one counts.")
        parameters[name.strip()] = {"true": True, "false": False}.get(value, value)
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            parameters[name.strip()] = ast.literal_eval(value)
    return parameters


@command(Workbench.demo)
def demo(bench: Bench) -> None:
    """Load, train, decode and score a small corpus that ships with SUCRE."""
    bench.demo()


@command(Workbench.load)
def load(bench: Bench, **options: Any) -> None:
    """Load files into the tables, as one corpus."""
    from sucre.report.terminal.results import loaded_text

    gc.set_threshold(200_000)  # loading makes no cycles worth looking for
    print(loaded_text(bench.load(**options)))


@command(Workbench.corpora)
def corpora(bench: Bench) -> None:
    """List the corpora."""
    print(table(*bench.corpora()[:2]))


@command(Workbench.runs)
def runs(bench: Bench) -> None:
    """List the runs."""
    print(table(*bench.runs()[:2]))


@command(Workbench.drop, corpus="A corpus, with its runs.", run="A run.")
def drop(bench: Bench, **options: Any) -> None:
    """Remove a corpus or a run."""
    bench.drop(**options)


def _sql_parameters(settings: list[str] | None) -> dict[str, str]:
    """NAME=VALUE, where the value keeps its spelling: 007 is not 7."""
    from sucre.api.corpora import untyped

    parameters: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals or not (name := name.strip()):
            raise SucreError(f"--param takes NAME=VALUE, not '{setting}'")
        if name in parameters:
            progress.note(f"--param {name} is repeated, but only the last one counts.")
        parameters[name] = untyped(value)
    return parameters


@command(Workbench.sql)
def sql(
    bench: Bench,
    statement: str,
    *,
    params: list[str] | None = None,
    as_csv: bool = False,
    **options: Any,
) -> None:
    """Run SQL, and print a table or CSV."""
    from sucre.formats.spreadsheet import as_text

    def cell(value: object) -> object:
        """PostgreSQL's booleans print as SQLite's do."""
        return int(value) if isinstance(value, bool) else as_text(value)

    columns, rows, changed = bench.sql(
        sys.stdin.read() if statement == "-" else statement, _sql_parameters(params), **options
    )
    if not columns:
        progress.note(f"{changed:,} rows changed." if changed >= 0 else "Done.")
    elif as_csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(cell, columns))
        writer.writerows(map(cell, row) for row in rows)
    else:
        print(table(columns, rows))


@command(
    Workbench.export,
    run="Write this run's entities.",
    format="The file format.",
    out="The file, or the folder for tables; by default, standard output.",
)
def export(bench: Bench, *, out: Path | None = None, **options: Any) -> None:
    """Write a corpus, with its gold entities or a run's."""
    bench.export(out=out, **options)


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


@command(
    Workbench.train,
    out=Option(Path, "The model file to write.", "MODEL"),
    mode="Which anaphors to learn to resolve.",
    markables="With `detected`, learn a detector too.",
    singletons="Whether the model writes entities of one markable.",
    vectors=Option(bool, "Let the ranker read the corpus's vectors."),
)
def train(bench: Bench, param: list[str] | None, **options: Any) -> None:
    """Train a model on a corpus."""
    from sucre.report.terminal.results import trained_text

    print(trained_text(bench.train(param=_parse_parameters(param), **options)))


@command(Workbench.decode, mode="Which anaphors to resolve.")
def decode(bench: Bench, **options: Any) -> None:
    """Resolve a corpus, and store the links and entities as a run."""
    bench.decode(**options)


@command(
    scores.score,
    response=Option(Path, "A system's file or folder."),
    mode="By default, the run's own, or full.",
)
def score(
    bench: Bench,
    key: Path | None = None,
    response: Path | None = None,
    *,
    run: str | None = None,
    mode: Any = None,
    as_json: bool = False,
    **options: Any,
) -> None:
    """Score a run against its corpus, or a response file against a key."""
    from sucre.jobs.score_files import score_files
    from sucre.report.terminal.results import scores_text

    if key and response and run is None:
        result = score_files(key, response, progress, mode=mode or "full", **options)
    elif run is not None and not key:
        match, singletons = options.pop("match"), options.pop("singletons")
        for name, value in options.items():
            if value != signature(scores.score).parameters[name].default:
                progress.note(f"--{name.replace('_', '-')} has no effect on a run.")
        result = bench.score(run=run, match=match, singletons=singletons, mode=mode)
    else:
        raise SucreError("give a KEY and a RESPONSE, or --run NAME")
    _print(result, as_json, scores_text)


@command(
    Workbench.chains,
    corpus="Show its gold chains.",
    singletons="Show entities of one markable too.",
)
def chains(bench: Bench, **options: Any) -> None:
    """Print the chains of a run, or a corpus's gold ones."""
    from sucre.report.terminal.results import chain_text

    documents, singletons = bench.chains(**options)
    for document in documents:
        print(chain_text(document, singletons))


@command(Workbench.annotate)
def annotate(bench: Bench, **options: Any) -> None:
    """Fill a corpus's tags, syntax and names from spaCy, or add trees, WordNet or vectors."""
    bench.annotate(**options)


@command(
    paths="Text files, folders, or - for standard input.",
    model="A model file or a shipped name; by default, en.",
    format="chains, resolved, jsonlines, conllu or another format.",
    out="The file; by default, standard output.",
)
def resolve(
    paths: list[Path],
    *,
    model: str | None = None,
    pipeline: str | None = None,
    format: str = "chains",
    out: Path | None = None,
    trust: list[str] | None = None,
    encoding: str | None = None,
) -> None:
    """Find the chains of plain text. It needs no database."""
    from sucre.jobs.resolve import resolve_files

    resolve_files(paths, model, pipeline, format, out, trust or (), progress, encoding)


@command(
    Workbench.testbed,
    corpus="The corpus with the key.",
    run="Test what made this run.",
    markables="By default, detected wherever there is syntax.",
    mode="Which anaphors to resolve and score.",
)
def testbed(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Measure each stage alone and in the chain, and name the one that loses most."""
    from sucre.report.terminal.diagnosis import testbed_text

    _print(bench.testbed(**options), as_json, testbed_text)


@command(
    Workbench.compare,
    run=Option(str, "The run to judge, usually the newer.", "RUN"),
    against=Option(str, "The run to hold it against.", "AGAINST"),
    mode="By default, the first run's own.",
)
def compare(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Show how one run differs from another: scores, p-values, and links fixed and broken."""
    from sucre.report.terminal.diagnosis import comparison_text

    result = bench.compare(**options)
    _print(result.comparison, as_json, lambda _: comparison_text(*result))


@command(
    Workbench.try_,
    features="A file whose names the expression may use, besides the run's own.",
    documents=Option(int, "Use a sample of this many; by default, up to 8,000 markables.", "N"),
    examples=Option(int, "How many of each outcome.", "N"),
)
def try_(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Show what a feature says of a run's links and errors, without retraining."""
    from sucre.report.terminal.discovery import profile_text

    _print(bench.try_(**options), as_json, profile_text)


@command(
    Workbench.suggest,
    out=Option(Path, "The feature file to write.", "FILE"),
    documents=Option(int, "Use a sample of this many; by default, up to 60,000 markables.", "N"),
    jobs="Spread the models of cross-validation over this many processes.",
)
def suggest(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Search the language for features that explain a run's errors, and write them to a file."""
    from sucre.report.terminal.discovery import suggestions_text

    _print(bench.suggest(**options), as_json, suggestions_text)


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

    _print(bench.experiment(param=_parse_parameters(param), **options), as_json, experiment_text)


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

    _print(bench.ablate(param=_parse_parameters(param), **options), as_json, ablation_text)


@command(
    Workbench.explain,
    corpus="Decode on the spot.",
    model="A model file or a shipped name; alone, it is described.",
    document="Or its document…",
)
def explain(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Show why a markable was resolved as it was, or what a model has learned."""
    from sucre.analysis.explain.records import Explanation
    from sucre.report.terminal.explanations import explanation_text, model_text

    result = bench.explain(**options)
    _print(result, as_json, explanation_text if isinstance(result, Explanation) else model_text)


@command(Workbench.errors)
def errors(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Count a run's errors by kind, form and distance, with examples."""
    from sucre.report.terminal.errors import errors_text

    _print(bench.errors(**options), as_json, errors_text)


@command(
    Workbench.report,
    out=Option(Path, "The page to write.", "FILE"),
    gold_corpus="As in testbed.",
    pipeline="As in testbed.",
    reasons=Option(bool, "Run the model again to explain its scores."),
)
def report(bench: Bench, **options: Any) -> None:
    """Write one page with a run's scores, errors, documents and explanations."""
    bench.report(**options)
