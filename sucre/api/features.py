"""Methods for feature files, links and feature tables."""

from pathlib import Path
from typing import Any, Literal, overload

import pandas as pd

from sucre.api.arguments import File
from sucre.api.session import Session
from sucre.db.user_columns import find_user_columns
from sucre.execution.workers import Workers
from sucre.fdl.compiler import compile_file
from sucre.jobs import import_features as external
from sucre.jobs.extract import Request
from sucre.jobs.links import generate_links
from sucre.pipeline import extraction
from sucre.pipeline.options import WINDOW, Engine, Level, LinkOptions, Mode, Purpose, Sampling


class FeatureMethods(Session):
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
        links = LinkOptions(purpose, window, admit, sampling, mode)
        request = Request(features, corpus, level, links, engine)
        database, progress, workers = self._database, self._progress, Workers(jobs, scheduler)
        query = extraction.show_sql(database, request, progress) if show_sql else None
        if out is not None:
            extraction.extract(database, request, Path(out), format, progress, workers)
        elif not show_sql:
            return extraction.feature_table(database, request, progress, workers).to_pandas()
        return query

    def import_features(self, file: File, *, level: Level | None = None) -> list[str]:
        """Add the columns of a CSV or Parquet file, by id. Returns their names."""
        return external.import_features(self._database, Path(file), level)

    def store_features(self, features: File, *, corpus: str) -> list[str]:
        """Store a file's atomic features as columns. Returns their names."""
        return extraction.store_features(self._database, features, corpus, self._progress)
