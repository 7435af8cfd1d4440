"""Commands that train and decode."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sucre.cli.shared import (
    DEFAULT_DB,
    Admit,
    Cache,
    Convention,
    Corpus,
    Db,
    DetectorOption,
    Jobs,
    Memory,
    ModelOption,
    OptionalFeatures,
    OptionalWindow,
    Parameters,
    Replace,
    Rules,
    Run,
    SamplingOption,
    Scheduler,
    Threshold,
    Trust,
    Window,
    opened,
    progress,
)
from sucre.corpus.errors import SucreError
from sucre.pipeline.options import WINDOW, DecodeOptions, LinkOptions, Markables, Mode, TrainOptions


def demo(db: Db = DEFAULT_DB) -> None:
    """Load, train, decode and score a small corpus that ships with SUCRE."""
    from sucre.jobs.demo import run_demo

    with opened(db) as database:
        for text in run_demo(database, Path("demo.sucre"), progress):
            print(text, flush=True)


def parse_parameters(settings: list[str] | None) -> dict[str, Any]:
    """NAME=VALUE, where the value is a Python literal or else a string."""
    parameters: dict[str, Any] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise SucreError(f"--param takes NAME=VALUE, not '{setting}'")
        parameters[name.strip()] = {"true": True, "false": False}.get(value, value)
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            parameters[name.strip()] = ast.literal_eval(value)
    return parameters


def train(
    corpus: Corpus,
    out: Annotated[Path, Option(metavar="MODEL", help="The model file to write.")],
    features: OptionalFeatures = None,
    classifier: Annotated[
        str, Option(help="ranker, tree, bayes, svm, maxent, or an estimator's import path.")
    ] = "ranker",
    param: Parameters = None,
    mode: Annotated[Mode, Option(help="Which anaphors to learn to resolve.")] = "full",
    markables: Annotated[Markables, Option(help="With `detected`, learn a detector too.")] = "gold",
    detector_features: Annotated[str | None, Option(help="The detector's feature file.")] = None,
    singletons: Annotated[
        bool, Option(help="Whether the model writes entities of one markable.")
    ] = True,
    vectors: Annotated[bool, Option(help="Let the ranker read the corpus's vectors.")] = True,
    window: Window = WINDOW,
    admit: Admit = None,
    sampling: SamplingOption = "paper",
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
    memory: Memory = 3.0,
    cache: Cache = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Train a model on a corpus."""
    options = TrainOptions(
        features=features,
        classifier=classifier,
        parameters=parse_parameters(param),
        links=LinkOptions("train", window, admit, sampling, mode),
        markables=markables,
        detector_features=detector_features,
        singletons=singletons,
        vectors=vectors,
        seed=seed,
        memory=memory,
    )
    from sucre.jobs import train as training
    from sucre.pipeline.feature_cache import cached_features

    with opened(db) as database, cached_features(cache, progress):
        print(training.describe(training.train(database, corpus, out, options, progress)))


def decode(
    corpus: Corpus,
    run: Run,
    model: ModelOption = None,
    rules: Rules = None,
    scores: Annotated[Path | None, Option(help="An outside learner's link scores.")] = None,
    markables: Annotated[
        Markables | None, Option(help="By default, as the model was trained.")
    ] = None,
    detector: DetectorOption = None,
    convention: Convention = None,
    threshold: Threshold = None,
    mode: Annotated[Mode | None, Option(help="Which anaphors to resolve.")] = None,
    window: OptionalWindow = None,
    admit: Admit = None,
    prune: Annotated[bool, Option(help="Let the ranker score only the likely links.")] = True,
    all_links: Annotated[bool, Option("--all-links", help="Store rejected links too.")] = False,
    trust: Trust = None,
    replace: Replace = False,
    cache: Cache = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Resolve a corpus, and store the links and entities as a run."""
    options = DecodeOptions(
        model=model,
        rules=rules,
        scores=scores,
        markables=markables,
        detector=detector,
        conventions=tuple(convention or ()),
        threshold=threshold,
        mode=mode,
        window=window,
        admit=admit,
        prune=prune,
        all_links=all_links,
        trust=tuple(trust or ()),
    )
    from sucre.execution.workers import Workers
    from sucre.jobs.decode import decode
    from sucre.pipeline.feature_cache import cached_features

    workers = Workers(jobs, scheduler)
    with opened(db) as database, cached_features(cache, progress, workers):
        decode(database, corpus, run, options, replace, progress, workers)
