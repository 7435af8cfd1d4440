"""Commands that show how well a run or a stage does, and why."""

from inspect import signature
from pathlib import Path
from typing import Any

from sucre.api import scores
from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, print_record, progress
from sucre.cli.options import Option
from sucre.corpus.errors import SucreError


@command(
    scores.score,
    response=Option(Path, "A system's file or folder."),
    mode="By default, the run's own, or full.",
    by_file=None,  # a folder's files are always shown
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
            if (
                value not in (None, [])
                and value != signature(scores.score).parameters[name].default
            ):
                progress.note(f"--{name.replace('_', '-')} has no effect on a run.")
        result = bench.score(run=run, match=match, singletons=singletons, mode=mode)
    else:
        raise SucreError("give a KEY and a RESPONSE, or --run NAME")
    print_record(result, as_json, scores_text)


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


@command(Workbench.errors)
def errors(bench: Bench, *, as_json: bool = False, **options: Any) -> None:
    """Count a run's errors by kind, form and distance, with examples."""
    from sucre.report.terminal.errors import errors_text

    print_record(bench.errors(**options), as_json, errors_text)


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
    print_record(
        result, as_json, explanation_text if isinstance(result, Explanation) else model_text
    )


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

    print_record(bench.testbed(**options), as_json, testbed_text)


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
    print_record(result.comparison, as_json, lambda _: comparison_text(*result))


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
