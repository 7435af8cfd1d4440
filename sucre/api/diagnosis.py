"""Methods that measure stages, runs and features."""

from collections.abc import Mapping
from typing import Any

from sucre.api.arguments import (
    Cache,
    File,
    Names,
    cache_folder,
    check_scoring,
    optional_path,
    optional_text,
)
from sucre.api.findings import Findings, ablation_findings, comparison_findings, testbed_findings
from sucre.api.session import Session
from sucre.corpus.errors import SucreError
from sucre.jobs import ablate as ablation
from sucre.jobs.compare import compare_runs
from sucre.jobs.testbed import Setup
from sucre.pipeline.feature_cache import cached_features
from sucre.pipeline.options import (
    ABLATION_CACHE,
    WINDOW,
    DetectorName,
    LinkOptions,
    Markables,
    Match,
    Mode,
    Sampling,
    TrainOptions,
    repeated,
)
from sucre.pipeline.trial import Trial


class DiagnosisMethods(Session):
    def testbed(
        self,
        *,
        corpus: str | None = None,
        model: File | None = None,
        rules: File | None = None,
        run: str | None = None,
        response: File | None = None,
        gold_response: File | None = None,
        gold_corpus: str | None = None,
        pipeline: File | None = None,
        markables: Markables | None = None,
        detector: DetectorName | None = None,
        convention: Names = (),
        threshold: float | None = None,
        mode: Mode | None = None,
        window: int | None = None,
        admit: str | None = None,
        match: Match = "exact",
        singletons: bool = True,
        format: str | None = None,
        columns: str | None = None,
        cache: Cache = None,
        trust: Names = (),
    ) -> Findings:
        """Measure each stage. Returns the frames `stages`, `detection` and `figures`."""
        check_scoring(match, mode)
        trial = Trial(
            corpus=corpus,
            model=optional_path(model),
            rules=rules,
            run=run,
            response=optional_path(response),
            gold_response=optional_path(gold_response),
            format=format,
            columns=columns,
            markables=markables,
            detector=detector,
            convention=repeated(convention),
            threshold=threshold,
            mode=mode,
            window=window,
            admit=admit,
            trust=repeated(trust),
            setup=Setup(match, singletons, gold_corpus, optional_text(pipeline)),
        )
        with cached_features(cache_folder(cache), self._progress):
            return testbed_findings(trial.measure(self._database, self._progress))

    def compare(
        self,
        run: str,
        against: str,
        *,
        match: Match = "exact",
        singletons: bool = True,
        mode: Mode | None = None,
        limit: int = 10,
    ) -> Findings:
        """How one run differs from another. Returns the frames `metrics`, `fixed` and `broken`."""
        check_scoring(match, mode)
        if limit < 0:
            raise SucreError("the limit cannot be negative")
        result = compare_runs(self._database, run, against, match, singletons, mode, self._progress)
        return comparison_findings(result, run, against, limit)

    def ablate(
        self,
        *,
        corpus: str,
        features: File | None = None,
        only: Names = (),
        each: bool = False,
        quick: bool = False,
        folds: int | None = None,
        documents: int | None = None,
        classifier: str = "ranker",
        param: Mapping[str, Any] | None = None,
        mode: Mode = "full",
        singletons: bool = True,
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        seed: int = 0,
        memory: float = 3.0,
        cache: Cache = None,
    ) -> Findings:
        """What each feature or group is worth. Returns the frames `without` and `figures`."""
        options = TrainOptions(
            features=features,
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            singletons=singletons,
            seed=seed,
            memory=memory,
        )
        design = ablation.Design(repeated(only), each, quick, folds, documents)
        with cached_features(cache_folder(cache, ABLATION_CACHE), self._progress):
            result = ablation.ablate(self._database, corpus, options, design, self._progress)
        return ablation_findings(result)
