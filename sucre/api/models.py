"""Methods that train and decode."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sucre.api.arguments import Cache, File, Names, cache_folder, optional_path
from sucre.api.session import Session
from sucre.execution.workers import Workers
from sucre.jobs import decode as decoding
from sucre.jobs import train as training
from sucre.jobs.demo import run_demo
from sucre.pipeline.feature_cache import cached_features
from sucre.pipeline.options import (
    WINDOW,
    DecodeOptions,
    DetectorName,
    LinkOptions,
    Markables,
    Mode,
    Sampling,
    TrainOptions,
    repeated,
)


class ModelMethods(Session):
    def demo(self) -> None:
        """Make the corpora demo-train and demo-dev, the model demo.sucre and the run demo."""
        list(run_demo(self._database, Path("demo.sucre"), self._progress))

    def train(
        self,
        *,
        corpus: str,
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
        cache: Cache = None,
    ) -> pd.DataFrame:
        """Write a model file. Returns one row: classifier, features, threshold, held_out_f1."""
        options = TrainOptions(
            features=features,
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            markables=markables,
            detector_features=detector_features,
            singletons=singletons,
            vectors=vectors,
            seed=seed,
            memory=memory,
        )
        with cached_features(cache_folder(cache), self._progress):
            model = training.train(self._database, corpus, Path(out), options, self._progress)
        about = model.description
        row = classifier, len(model.program.at("link")), about.threshold, about.held_out_f1
        return pd.DataFrame([row], columns=["classifier", "features", "threshold", "held_out_f1"])

    def decode(
        self,
        *,
        corpus: str,
        run: str,
        model: File | None = None,
        rules: File | None = None,
        scores: File | None = None,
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
    ) -> None:
        """Resolve a corpus with a model, rules or a file of link scores, and store the run."""
        options = DecodeOptions(
            model=optional_path(model),
            rules=rules,
            scores=optional_path(scores),
            markables=markables,
            detector=detector,
            conventions=repeated(convention),
            threshold=threshold,
            mode=mode,
            window=window,
            admit=admit,
            prune=prune,
            all_links=all_links,
            trust=repeated(trust),
        )
        workers = Workers(jobs, scheduler)
        with cached_features(cache_folder(cache), self._progress, workers):
            decoding.decode(self._database, corpus, run, options, replace, self._progress, workers)
