"""Methods for feature files, links and feature tables."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from sucre.api.session import File, Session
from sucre.corpus.choices import WINDOW, Engine, Level, Mode, Purpose, Sampling

if TYPE_CHECKING:
    import pandas as pd


class FeatureMethods(Session):
    def check(self, features: File) -> pd.DataFrame:
        """Check a feature file. Returns the level, name and type of each feature and rule."""
        from sucre.jobs.check import check

        database = self._database if self._database.has_schema() else None
        return self._present(check(database, features, self._progress))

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
        from sucre.jobs.links import links
        from sucre.learning.candidates import LinkOptions

        options = LinkOptions(purpose, window, admit, sampling, mode)
        links(self._database, corpus, run, features, options, replace, self._progress)

    @overload
    def extract(
        self, features: File, *, corpus: str, show_sql: Literal[True], **options: Any
    ) -> str: ...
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
        show_sql: bool = False,
        level: Level = "link",
        purpose: Purpose = "decode",
        window: int = WINDOW,
        admit: str | None = None,
        sampling: Sampling = "paper",
        mode: Mode = "full",
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> pd.DataFrame | str | None:
        """The table of feature values: as a frame, or with `out` written to that file.

        With `show_sql`, it returns the query that computes the table.
        """
        from sucre.execution.workers import Workers
        from sucre.jobs import extract
        from sucre.learning.candidates import LinkOptions

        links = LinkOptions(purpose, window, admit, sampling, mode)
        options = extract.ExtractOptions(features, level, links, engine, Workers(jobs, scheduler))
        database, progress, query = self._database, self._progress, None
        if show_sql:
            self._say(query := extract.extraction_sql(database, corpus, options, progress))
        if out is not None:
            extract.extract_to_file(database, corpus, options, Path(out), format, progress)
        elif not show_sql:
            return extract.extract_to_memory(database, corpus, options, progress).to_pandas()
        return query

    def import_features(
        self, file: File, *, level: Level | None = None, encoding: str | None = None
    ) -> list[str]:
        """Add the columns of a CSV or Parquet file, by id. Returns their names."""
        from sucre.jobs.import_features import import_features

        return import_features(self._database, Path(file), level, encoding)

    def store_features(self, features: File, *, corpus: str) -> list[str]:
        """Store a file's atomic features as columns. Returns their names."""
        from sucre.jobs.store_features import store_features

        return store_features(self._database, features, corpus, self._progress)
