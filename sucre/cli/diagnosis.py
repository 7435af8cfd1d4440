"""Commands that measure stages, runs and features."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sucre.cli.models import parse_parameters
from sucre.cli.results import MatchOption
from sucre.cli.shared import (
    DEFAULT_DB,
    Admit,
    Cache,
    Columns,
    Convention,
    Corpus,
    Db,
    DetectorOption,
    Format,
    Json,
    Memory,
    ModelOption,
    OptionalFeatures,
    OptionalWindow,
    Parameters,
    Rules,
    SamplingOption,
    Singletons,
    Threshold,
    Trust,
    Window,
    opened,
    progress,
)
from sucre.cli.text import Pipeline
from sucre.pipeline.options import (
    ABLATION_CACHE,
    WINDOW,
    LinkOptions,
    Markables,
    Mode,
    TrainOptions,
)


def testbed(
    corpus: Annotated[str | None, Option(metavar="NAME", help="The corpus with the key.")] = None,
    model: ModelOption = None,
    rules: Rules = None,
    run: Annotated[str | None, Option(metavar="NAME", help="Test what made this run.")] = None,
    response: Annotated[
        Path | None, Option(metavar="PATH", help="Another system's output.")
    ] = None,
    gold_response: Annotated[
        Path | None, Option(metavar="PATH", help="That system's output on the gold markables.")
    ] = None,
    gold_corpus: Annotated[
        str | None, Option(metavar="NAME", help="The same documents with gold syntax.")
    ] = None,
    pipeline: Pipeline = None,
    markables: Annotated[
        Markables | None, Option(help="By default, detected wherever there is syntax.")
    ] = None,
    detector: DetectorOption = None,
    convention: Convention = None,
    threshold: Threshold = None,
    mode: Annotated[Mode | None, Option(help="Which anaphors to resolve and score.")] = None,
    window: OptionalWindow = None,
    admit: Admit = None,
    match: MatchOption = "exact",
    singletons: Singletons = True,
    as_json: Json = False,
    format: Format = None,
    columns: Columns = None,
    cache: Cache = None,
    trust: Trust = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Measure each stage alone and in the chain, and name the one that loses most."""
    from sucre.jobs.testbed import Setup
    from sucre.pipeline.feature_cache import cached_features
    from sucre.pipeline.trial import Trial
    from sucre.report.terminal.diagnosis import testbed_text

    trial = Trial(
        corpus=corpus,
        model=model,
        rules=rules,
        run=run,
        response=response,
        gold_response=gold_response,
        format=format,
        columns=columns,
        markables=markables,
        detector=detector,
        convention=tuple(convention or ()),
        threshold=threshold,
        mode=mode,
        window=window,
        admit=admit,
        trust=tuple(trust or ()),
        setup=Setup(match, singletons, gold_corpus, pipeline),
    )
    with opened(db) as database, cached_features(cache, progress):
        result = trial.measure(database, progress)
    print(json.dumps(result.as_dict(), indent=2) if as_json else testbed_text(result))


def compare(
    run: Annotated[str, Argument(metavar="RUN", help="The run to judge, usually the newer.")],
    against: Annotated[str, Argument(metavar="AGAINST", help="The run to hold it against.")],
    match: MatchOption = "exact",
    singletons: Singletons = True,
    mode: Annotated[Mode | None, Option(help="By default, the first run's own.")] = None,
    limit: Annotated[int, Option(min=0, help="How many fixed and broken links to list.")] = 10,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show how one run differs from another: scores, p-values, and links fixed and broken."""
    from sucre.jobs.compare import compare_runs
    from sucre.report.terminal.diagnosis import comparison_text

    with opened(db) as database:
        result = compare_runs(database, run, against, match, singletons, mode, progress)
    if as_json:
        print(json.dumps(result.as_dict(), indent=2))
    else:
        print(comparison_text(result, run, against, limit))


def ablate(
    corpus: Corpus,
    features: OptionalFeatures = None,
    only: Annotated[
        list[str] | None, Option(metavar="NAME", help="Measure this feature or group alone.")
    ] = None,
    each: Annotated[
        bool, Option("--each", help="Leave out features one by one, not whole groups.")
    ] = False,
    quick: Annotated[
        bool, Option("--quick", help="Two folds of a sample, with fewer trees.")
    ] = False,
    folds: Annotated[int | None, Option(min=2, help="By default 3, or 2 with --quick.")] = None,
    documents: Annotated[int | None, Option(min=2, help="Use a sample of this many.")] = None,
    classifier: Annotated[str, Option(help="As in `sucre train`.")] = "ranker",
    param: Parameters = None,
    mode: Annotated[Mode, Option(help="Which anaphors to resolve and score.")] = "full",
    singletons: Singletons = True,
    window: Window = WINDOW,
    admit: Admit = None,
    sampling: SamplingOption = "paper",
    seed: Annotated[int, Option(help="The same seed gives the same folds and models.")] = 0,
    memory: Memory = 3.0,
    cache: Cache = ABLATION_CACHE,
    no_cache: Annotated[bool, Option("--no-cache", help="Keep no feature values.")] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Measure what each feature or group is worth, by cross-validation over documents."""
    training = TrainOptions(
        features=features,
        classifier=classifier,
        parameters=parse_parameters(param),
        links=LinkOptions("train", window, admit, sampling, mode),
        singletons=singletons,
        seed=seed,
        memory=memory,
    )
    from sucre.jobs.ablate import Design, ablate
    from sucre.pipeline.feature_cache import cached_features
    from sucre.report.terminal.diagnosis import ablation_text

    design = Design(tuple(only or ()), each, quick, folds, documents)
    with opened(db) as database, cached_features(None if no_cache else cache, progress):
        result = ablate(database, corpus, training, design, progress)
    print(json.dumps(result.as_dict(), indent=2) if as_json else ablation_text(result))
