"""Methods for corpora and tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from sucre.api.arguments import File, optional_path, optional_text
from sucre.api.session import Session
from sucre.execution.workers import Workers
from sucre.formats.registry import ReadOptions
from sucre.jobs import annotate as annotation
from sucre.jobs import load as corpora
from sucre.pipeline import catalogue


class DataMethods(Session):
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
        vectors: File | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> None:
        """Add spaCy's annotation, trees, WordNet or vectors; with none, the usual pipeline."""
        options = annotation.AnnotateOptions(
            optional_text(pipeline), optional_path(trees), wordnet, optional_text(vectors)
        )
        annotation.annotate(
            self._database, corpus, options, self._progress, Workers(jobs, scheduler)
        )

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

    def export(
        self, *, corpus: str, out: File, run: str | None = None, format: str = "conllu"
    ) -> None:
        """Write a corpus, with its gold entities or a run's."""
        corpora.export(self._database, corpus, run, format, Path(out), self._progress)

    def _listing(self, query: Any) -> pd.DataFrame:
        with self._database.read() as connection:
            result = connection.execute(query)
            return pd.DataFrame(list(map(tuple, result)), columns=list(result.keys()))
