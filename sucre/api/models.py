"""Methods that train and decode."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sucre.api.session import Cache, File, Names, Session, checked_device, optional_text, repeated
from sucre.corpus.choices import WINDOW, DetectorName, Markables, Mode, Sampling, Zeros

if TYPE_CHECKING:
    import pandas as pd


class ModelMethods(Session):
    def demo(self) -> None:
        """Make the corpora demo-train and demo-dev, the model demo.sucre and the run demo."""
        from sucre.jobs.demo import demo

        for text in demo(self._database, self._progress):
            self._say(text)

    def train(
        self,
        *,
        corpus: Names,
        out: File,
        features: File | None = None,
        classifier: str = "ranker",
        param: Mapping[str, Any] | None = None,
        mode: Mode = "full",
        markables: Markables = "gold",
        detector_features: File | None = None,
        singletons: bool = True,
        vectors: bool = True,
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        seed: int = 0,
        memory: float = 3.0,
        weight: Mapping[str, float] | None = None,
        tune_on: str | None = None,
        from_: File | None = None,
        trust: Names = (),
        cache: Cache = None,
        characters: bool | None = None,
        zero_features: File | None = None,
        jobs: int = 1,
        device: str | None = None,
    ) -> pd.DataFrame:
        """Write a model file. Returns one row: classifier, features, threshold, held_out_f1."""
        from sucre.execution.workers import Workers
        from sucre.jobs.train import TrainingSources, train
        from sucre.learning.candidates import LinkOptions
        from sucre.resolver.training import TrainOptions

        options = TrainOptions(
            features=features,
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            markables=markables,
            detector_features=detector_features,
            zero_features=zero_features,
            singletons=singletons,
            characters=characters,
            vectors=vectors,
            seed=seed,
            memory=memory,
        )
        sources = TrainingSources(
            repeated(corpus),
            dict(weight or {}),
            tune_on,
            optional_text(from_),
            repeated(trust),
            checked_device(device),
        )
        model = train(self._database, sources, Path(out), options, self._progress, Workers(jobs))
        return self._present(model)

    def decode(
        self,
        *,
        corpus: str,
        run: str,
        model: File | None = None,
        rules: File | None = None,
        scores: File | None = None,
        encoding: str | None = None,
        markables: Markables | None = None,
        detector: DetectorName | None = None,
        convention: Names = (),
        threshold: float | None = None,
        mode: Mode | None = None,
        window: int | None = None,
        admit: str | None = None,
        prune: bool = True,
        all_links: bool = False,
        trust: Names = (),
        replace: bool = False,
        cache: Cache = None,
        jobs: int = 1,
        scheduler: str | None = None,
        characters: bool | None = None,
        zeros: Zeros | None = None,
        device: str | None = None,
    ) -> None:
        """Resolve a corpus with a model, rules or a file of link scores, and store the run."""
        from sucre.execution.workers import Workers
        from sucre.jobs.decode import decode
        from sucre.resolver.spec import ResolverSpec

        spec = ResolverSpec(
            model=optional_text(model),
            rules=optional_text(rules),
            scores=optional_text(scores),
            markables=markables,
            detector=detector,
            zeros=zeros,
            conventions=repeated(convention),
            threshold=threshold,
            mode=mode,
            window=window,
            admit=admit,
            prune=prune,
            all_links=all_links,
            characters=characters,
        )
        workers = Workers(jobs, scheduler)
        decode(
            self._database,
            corpus,
            run,
            spec,
            repeated(trust),
            replace,
            self._progress,
            workers,
            encoding,
            checked_device(device, is_local=scheduler is None),
        )
