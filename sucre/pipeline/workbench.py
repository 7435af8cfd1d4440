"""The Python API: what the commands do, with frames for results."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias, overload

import pandas as pd

from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.evaluation import scoring
from sucre.fdl.compiler import compile_file
from sucre.formats.registry import ReadOptions
from sucre.pipeline import annotation, catalogue, corpora, external, extraction
from sucre.pipeline.feature_tables import Request
from sucre.pipeline.file_scores import score_files
from sucre.pipeline.linking import generate_links
from sucre.pipeline.options import (
    WINDOW,
    DecodeOptions,
    Engine,
    Level,
    LinkOptions,
    Markables,
    Match,
    Mode,
    Purpose,
    Sampling,
    TrainOptions,
    check_choice,
)
from sucre.pipeline.run_scores import score_run
from sucre.report.progress import TerminalProgress

File: TypeAlias = str | Path


class _LoggedProgress(Progress):
    def note(self, message: str) -> None:
        logging.getLogger("sucre").warning(message)


def _check_scoring(match: Match, mode: Mode | None) -> None:
    check_choice("kind of matching", match, Match)
    check_choice("mode", mode, Mode)


def _score_frame(counts: scoring.Counts) -> pd.DataFrame:
    return pd.DataFrame.from_dict(scoring.scores(counts), orient="index").rename_axis("metric")


def score(
    key: File,
    response: File,
    *,
    match: Match = "exact",
    singletons: bool = True,
    mode: Mode = "full",
    format: str | None = None,
    columns: str | None = None,
    language: str | None = None,
) -> pd.DataFrame:
    """Score a response file or folder against a key: recall, precision and f1 by metric."""
    _check_scoring(match, mode)
    options, settings = ReadOptions(format, columns), scoring.Settings(match, singletons, mode)
    counts = score_files(Path(key), Path(response), options, settings, language, _LoggedProgress())
    return _score_frame(counts)


class Workbench:
    """An open database. Each method is the command of its name, and takes its options.

    `db` is a SQLite file or a postgresql:// URL; by default SUCRE_DB, or else sucre.db. With
    `progress`, long work reports on standard error; without, notes go to the logger `sucre`.
    """

    def __init__(self, db: File | None = None, progress: bool = False) -> None:
        self._database = Database(str(db or os.environ.get("SUCRE_DB") or "sucre.db"))
        self._progress = TerminalProgress() if progress else _LoggedProgress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the connections to the database."""
        self._database.close()

    def load(
        self,
        paths: File | Iterable[File],
        *,
        corpus: str,
        format: str | None = None,
        language: str | None = None,
        columns: str | None = None,
        replace: bool = False,
        skip_invalid: bool = False,
        setting: str = "gold",
    ) -> pd.DataFrame:
        """Load files or folders as one corpus. Returns its row of `corpora()`."""
        listed = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
        options = ReadOptions(format, columns, skip_invalid, setting)
        row = corpora.load(
            self._database, listed, corpus, language, options, replace, self._progress
        )
        return pd.DataFrame([row])

    def annotate(
        self,
        *,
        corpus: str,
        pipeline: File | None = None,
        trees: File | None = None,
        wordnet: bool = False,
    ) -> None:
        """Add spaCy's annotation, Penn trees or WordNet; with none, the usual spaCy pipeline."""
        options = annotation.AnnotateOptions(
            str(pipeline) if pipeline else None, Path(trees) if trees else None, wordnet
        )
        annotation.annotate(self._database, corpus, options, self._progress)

    def corpora(self) -> pd.DataFrame:
        """A row for each corpus, with its size."""
        return self._listing(catalogue.corpus_listing())

    def runs(self) -> pd.DataFrame:
        """A row for each run."""
        return self._listing(catalogue.run_listing())

    def drop(self, *, corpus: str | None = None, run: str | None = None) -> None:
        """Remove a run, or a corpus with its runs."""
        catalogue.drop(self._database, corpus, run)

    def sql(self, statement: str, *, write: bool = False) -> pd.DataFrame:
        """The rows of a statement. Only with `write` may it change the database."""
        with catalogue.query(self._database, statement, write) as result:
            rows = list(map(tuple, result.rows))
            return pd.DataFrame.from_records(rows, columns=result.columns, coerce_float=True)

    def check(self, features: File) -> pd.DataFrame:
        """Check a feature file. Returns the level, name and type of each feature and rule."""
        with self._database.read() as connection:
            program = compile_file(features, find_user_columns(connection))
        rows = [(level, f.name, f.kind) for level in program.features for f in program.at(level)]
        rows += [(rule.kind, rule.name, "rule") for rule in program.rules]
        return pd.DataFrame(rows, columns=["level", "name", "type"])

    def links(
        self,
        *,
        corpus: str,
        purpose: Purpose,
        run: str,
        window: int = WINDOW,
        admit: str | None = None,
        features: File | None = None,
        sampling: Sampling = "paper",
        mode: Mode = "full",
        replace: bool = False,
    ) -> None:
        """Store links with their gold status as a run. `purpose` is the command's --for."""
        options = LinkOptions(purpose, window, admit, sampling, mode)
        generate_links(self._database, corpus, run, features, options, replace, self._progress)

    @overload
    def extract(self, features: File, *, corpus: str, out: File, **options: Any) -> None: ...
    @overload
    def extract(self, features: File, *, corpus: str, **options: Any) -> pd.DataFrame: ...
    def extract(  # type: ignore[misc]
        self,
        features: File,
        *,
        corpus: str,
        out: File | None = None,
        format: str | None = None,
        engine: Engine = "numpy",
        level: Level = "link",
        purpose: Purpose = "decode",
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        mode: Mode = "full",
    ) -> pd.DataFrame | None:
        """The table of feature values: as a frame, or with `out` written to that file."""
        links = LinkOptions(purpose, window, admit, sampling, mode)
        request = Request(features, corpus, level, links, engine)
        if out is None:
            return extraction.feature_table(self._database, request, self._progress).to_pandas()
        extraction.extract(self._database, request, Path(out), format, self._progress)
        return None

    def import_features(self, file: File, *, level: Level | None = None) -> list[str]:
        """Add the columns of a CSV or Parquet file, by id. Returns their names."""
        return external.import_features(self._database, Path(file), level)

    def store_features(self, features: File, *, corpus: str) -> list[str]:
        """Store a file's atomic features as columns. Returns their names."""
        return extraction.store_features(self._database, features, corpus, self._progress)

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
        singletons: bool = True,
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        seed: int = 0,
        memory: float = 3.0,
    ) -> pd.DataFrame:
        """Write a model file. Returns one row: classifier, features, threshold, held_out_f1."""
        from sucre.pipeline.training import train

        options = TrainOptions(
            features=features,
            classifier=classifier,
            parameters=dict(param or {}),
            links=LinkOptions("train", window, admit, sampling, mode),
            markables=markables,
            singletons=singletons,
            seed=seed,
            memory=memory,
        )
        model = train(self._database, corpus, Path(out), options, self._progress)
        about = model.description
        row = classifier, len(model.program.at("link")), about.threshold, about.held_out_f1
        return pd.DataFrame([row], columns=["classifier", "features", "threshold", "held_out_f1"])

    def decode(
        self,
        *,
        corpus: str,
        run: str,
        model: File | None = None,
        scores: File | None = None,
        markables: Markables | None = None,
        threshold: float | None = None,
        mode: Mode | None = None,
        window: int | None = None,
        admit: str | None = None,
        prune: bool = True,
        all_links: bool = False,
        trust: str | Iterable[str] = (),
        replace: bool = False,
    ) -> None:
        """Resolve a corpus with a model or a file of link scores, and store the run."""
        from sucre.pipeline.decoding import decode

        options = DecodeOptions(
            model=None if model is None else Path(model),
            scores=None if scores is None else Path(scores),
            markables=markables,
            threshold=threshold,
            mode=mode,
            window=window,
            admit=admit,
            prune=prune,
            all_links=all_links,
            trust=(trust,) if isinstance(trust, str) else tuple(trust),
        )
        decode(self._database, corpus, run, options, replace, self._progress)

    def score(
        self, *, run: str, match: Match = "exact", singletons: bool = True, mode: Mode | None = None
    ) -> pd.DataFrame:
        """Score a run against its corpus: recall, precision and f1 by metric, in percent."""
        _check_scoring(match, mode)
        scores = score_run(self._database, run, match, singletons, mode, self._progress)
        return _score_frame(scores.total)

    def chains(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        document: str | None = None,
        singletons: bool = False,
    ) -> pd.DataFrame:
        """A row for each markable of a run's chains, or of a corpus's gold ones."""
        rows = [
            (each.name, each.markables["entity"][row], each.markables["id"][row], each.text(row))
            for each in corpora.select_documents(self._database, corpus, run, document)
            for chain in each.chains()
            if singletons or len(chain) > 1
            for row in chain
        ]
        return pd.DataFrame(rows, columns=["document", "entity", "markable_id", "text"])

    def export(
        self, *, corpus: str, out: File, run: str | None = None, format: str = "conllu"
    ) -> None:
        """Write a corpus, with its gold entities or a run's."""
        corpora.export(self._database, corpus, run, format, Path(out), self._progress)

    def _listing(self, query: Any) -> pd.DataFrame:
        with self._database.read() as connection:
            result = connection.execute(query)
            return pd.DataFrame(list(map(tuple, result)), columns=list(result.keys()))
