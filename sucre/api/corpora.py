"""Methods for corpora and tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sucre.api.session import (
    File,
    Names,
    Session,
    checked_device,
    optional_path,
    optional_text,
    repeated,
)
from sucre.corpus.choices import Markup, Unjudged
from sucre.corpus.errors import SucreError, counted

if TYPE_CHECKING:
    import pandas as pd


def untyped(text: str) -> str:
    """A parameter of `sql` that may be compared with text or with numbers."""
    from sucre.db.parameters import Untyped

    return Untyped(text)


class CorpusMethods(Session):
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
        encoding: str | None = None,
        scheme: str | None = None,
        unjudged: Unjudged | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        markup: Markup | None = None,
        relations: Names = (),
        spans: Names = (),
        run: str | None = None,
    ) -> pd.DataFrame:
        """Load files or folders as one corpus. Returns its row of `corpora()`.

        Bad records are named and left out, and the row then has their count as `left_out`.
        With `run`, the files' chains become an annotator's run of a corpus that is there already,
        and the row has `run`, `corpus`, `documents` and `markables`.
        """
        from sucre.formats.inputs import TextOptions
        from sucre.formats.registry import ReadOptions
        from sucre.jobs.load import load

        listed = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
        types = repeated(relations), repeated(spans)
        options = ReadOptions(format, columns, skip_invalid, setting, False, encoding, *types)
        if run is not None:
            from sucre.jobs.correction.load_run import load_run

            if any((scheme, unjudged, text_field, id_field, markup)):
                raise SucreError(
                    "--scheme, --unjudged, --text-field, --id-field and --markup describe a new "
                    "corpus; leave them out with --run"
                )
            return self._present(
                load_run(self._database, listed, corpus, run, options, replace, self._progress)
            )
        return self._present(
            load(
                self._database,
                listed,
                corpus,
                language,
                options,
                replace,
                self._progress,
                scheme,
                unjudged,
                TextOptions(text_field, id_field, markup),
            )
        )

    def annotate(
        self,
        *,
        corpus: str,
        pipeline: File | None = None,
        trees: File | None = None,
        wordnet: bool = False,
        vectors: File | None = None,
        encoding: str | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        device: str | None = None,
    ) -> None:
        """Add spaCy's annotation, trees, WordNet or vectors; with none, the usual pipeline."""
        from sucre.execution.workers import Workers
        from sucre.jobs.annotate import AnnotateOptions, annotate

        options = AnnotateOptions(
            optional_text(pipeline),
            optional_path(trees),
            wordnet,
            optional_text(vectors),
            encoding,
            checked_device(device, is_local=scheduler is None),
        )
        count = annotate(self._database, corpus, options, self._progress, Workers(jobs, scheduler))
        self._say(f"{corpus}: annotated {counted(count, 'document')}")

    def corpora(self) -> pd.DataFrame:
        """A row for each corpus, with its size."""
        from sucre.jobs.sql import corpora

        return self._present(corpora(self._database, self._progress))

    def runs(self) -> pd.DataFrame:
        """A row for each run."""
        from sucre.jobs.sql import runs

        return self._present(runs(self._database, self._progress))

    def drop(self, *, corpus: str | None = None, run: str | None = None) -> None:
        """Remove a run, or a corpus with its runs."""
        from sucre.jobs.drop import drop

        drop(self._database, corpus, run)

    def sql(
        self,
        statement: str,
        params: Mapping[str, Any] | Iterable[Any] | None = None,
        *,
        write: bool = False,
    ) -> pd.DataFrame:
        """The rows of a statement. Only with `write` may it change the database.

        `params` is a mapping with a value for each `:name`, or a sequence with one for each `?`.
        """
        from sucre.jobs.sql import sql

        return self._present(sql(self._database, statement, params, write, self._progress))

    def export(
        self,
        *,
        corpus: str,
        out: File,
        run: str | None = None,
        format: str = "conllu",
        heads: bool = False,
    ) -> None:
        """Write a corpus, with its gold entities or a run's. An `out` of - is standard output.

        A folder, which exists or ends in a slash, gets a file for each file that was loaded.
        The formats brat and xmi always take a folder, and write files for each document.
        """
        from sucre.formats.folder_output import means_folder
        from sucre.jobs.export import export

        path, as_folder = optional_path(out), means_folder(out)
        export(self._database, corpus, run, format, path, self._progress, heads, as_folder)
