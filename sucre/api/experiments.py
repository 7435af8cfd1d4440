"""Methods that find features, and measure what they are worth."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sucre.api.session import Cache, File, Names, Session, checked_device, repeated
from sucre.corpus.choices import WINDOW, Markables, Match, Mode, Sampling

if TYPE_CHECKING:
    from sucre.api.frames import Findings


class ExperimentMethods(Session):
    def try_(
        self,
        expression: str,
        *,
        run: str,
        features: File | None = None,
        documents: int | None = None,
        examples: int = 2,
        match: Match = "exact",
        trust: Names = (),
        device: str | None = None,
    ) -> Findings:
        """A feature on a run's links. Returns the frames `values`, `examples` and `figures`."""
        from sucre.jobs.try_feature import TryOptions, try_feature

        options = TryOptions(features, documents, examples, repeated(trust), checked_device(device))
        with self._open_run(run, match) as stored:
            return self._present(try_feature(stored, expression, options, self._progress))

    def suggest(
        self,
        *,
        run: str,
        out: File,
        count: int = 8,
        documents: int | None = None,
        match: Match = "exact",
        trust: Names = (),
        jobs: int = 1,
        scheduler: str | None = None,
        device: str | None = None,
    ) -> Findings:
        """Write the run's features, and new ones for its errors. Returns the frame `features`."""
        from sucre.execution.workers import Workers
        from sucre.jobs.suggest import SuggestOptions, suggest

        options = SuggestOptions(count, documents, repeated(trust), checked_device(device))
        how = options, Workers(jobs, scheduler)
        with self._open_run(run, match) as stored:
            return self._present(suggest(stored, Path(out), *how, self._progress))

    def experiment(
        self,
        features: File,
        other: File,
        *,
        corpus: str,
        quick: bool = False,
        folds: int | None = None,
        seeds: int | None = None,
        documents: int | None = None,
        classifier: str = "ranker",
        param: Mapping[str, Any] | None = None,
        mode: Mode = "full",
        markables: Markables = "gold",
        singletons: bool = True,
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        seed: int = 0,
        memory: float = 3.0,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Findings:
        """Test one feature file against another. Returns the frames `metrics` and `seeds`."""
        from sucre.analysis.experiments.cross_validation import FoldOptions
        from sucre.execution.workers import Workers
        from sucre.jobs.experiment import experiment
        from sucre.learning.candidates import LinkOptions
        from sucre.resolver.training import TrainOptions

        training = TrainOptions(
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            markables=markables,
            singletons=singletons,
            seed=seed,
            memory=memory,
        )
        how = training, FoldOptions(quick, folds, documents, seeds), Workers(jobs, scheduler)
        return self._present(
            experiment(self._database, corpus, (features, other), *how, self._progress)
        )

    def ablate(
        self,
        *,
        corpus: str,
        features: File | None = None,
        only: Names = (),
        each: bool = False,
        quick: bool = False,
        folds: int | None = None,
        seeds: int | None = None,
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
        jobs: int = 1,
        scheduler: str | None = None,
        cache: Cache = None,
    ) -> Findings:
        """What each feature or group is worth. Returns the frames `without` and `figures`."""
        from sucre.analysis.experiments.ablation import AblationOptions
        from sucre.analysis.experiments.cross_validation import FoldOptions
        from sucre.execution.workers import Workers
        from sucre.jobs.experiment import ablate
        from sucre.learning.candidates import LinkOptions
        from sucre.resolver.training import TrainOptions

        training = TrainOptions(
            features=features,
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            singletons=singletons,
            seed=seed,
            memory=memory,
        )
        options = AblationOptions(repeated(only), each)
        how = training, FoldOptions(quick, folds, documents, seeds), Workers(jobs, scheduler)
        return self._present(ablate(self._database, corpus, options, *how, self._progress))
