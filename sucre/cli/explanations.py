"""Commands that show why a run went as it did."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from sucre.cli.results import MatchOption, OptionalRun
from sucre.cli.shared import DEFAULT_DB, Db, Json, Rules, Run, Singletons, Trust, opened, progress


def explain(
    run: OptionalRun = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Decode on the spot.")] = None,
    model: Annotated[Path | None, Option(help="A model file; alone, it is described.")] = None,
    rules: Rules = None,
    markable: Annotated[int | None, Option(metavar="ID", help="The markable's id.")] = None,
    document: Annotated[str | None, Option(metavar="NAME", help="Or its document…")] = None,
    text: Annotated[str | None, Option(help="…and its words.")] = None,
    occurrence: Annotated[int | None, Option(help="Which one with these words, from 1.")] = None,
    candidates: Annotated[int, Option(help="How many candidates to list.")] = 5,
    reasons: Annotated[int, Option(help="How many features or rules to give for each.")] = 8,
    depth: Annotated[int, Option(help="How many levels of a tree to describe.")] = 4,
    match: MatchOption = "exact",
    as_json: Json = False,
    trust: Trust = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show why a markable was resolved as it was, or what a model has learned."""
    from sucre.report.terminal.explanations import explanation_text, model_text

    others = run, corpus, rules, markable, document, text, occurrence
    if model and all(each is None for each in others):
        from sucre.pipeline.model_summary import describe_model

        about = describe_model(model, depth, trust or ())
        print(json.dumps(about, indent=2) if as_json else model_text(about))
        return
    from sucre.analysis.explain.reasons import Depth
    from sucre.jobs import explain as explanation

    subject = explanation.Subject(run, corpus, model, rules, tuple(trust or ()))
    wanted = explanation.Wanted(markable, document, text, occurrence)
    shown = Depth(candidates, reasons=reasons)
    with opened(db) as database:
        found = explanation.explain(database, subject, wanted, match, shown, progress)
    print(json.dumps(asdict(found), indent=2) if as_json else explanation_text(found))


def errors(
    run: Run,
    kind: Annotated[str | None, Option(help='Examples of one kind, such as "false new".')] = None,
    form: Annotated[str | None, Option(help="Examples of a pronoun, name or noun.")] = None,
    examples: Annotated[
        int | None, Option(help="How many of each kind; by default 3, or in JSON all.")
    ] = None,
    match: MatchOption = "exact",
    singletons: Singletons = True,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Count a run's errors by kind, form and distance, with examples."""
    from sucre.jobs.errors import Selection, run_errors
    from sucre.report.error_text import errors_text

    selection = Selection(kind, form, examples)
    with opened(db) as database:
        found = run_errors(database, run, match, singletons, selection, progress)
    if as_json:
        print(json.dumps(found.as_dict(), indent=2))
    else:
        print(errors_text(found.settings, found.counts, selection.brief().of(found.examples)))


def report(
    run: Run,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    against: Annotated[str | None, Option(metavar="RUN", help="A run to compare it with.")] = None,
    match: MatchOption = "exact",
    singletons: Singletons = True,
    testbed: Annotated[bool, Option(help="Measure and chart the stages.")] = True,
    gold_corpus: Annotated[str | None, Option(metavar="NAME", help="As in testbed.")] = None,
    pipeline: Annotated[str | None, Option(metavar="SPACY_MODEL", help="As in testbed.")] = None,
    reasons: Annotated[bool, Option(help="Run the model again to explain its scores.")] = True,
    trust: Trust = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write one page with a run's scores, errors, documents and explanations."""
    from sucre.jobs.report import ReportOptions, write_report

    options = ReportOptions(
        against, match, singletons, testbed, reasons, tuple(trust or ()), gold_corpus, pipeline
    )
    with opened(db) as database:
        write_report(database, run, out, options, progress)
