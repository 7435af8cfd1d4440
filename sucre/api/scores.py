"""`sucre.score`: scoring files, with no database."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sucre.api.session import File, Names, repeated
from sucre.corpus.choices import Match, Mode
from sucre.report.progress import LoggedNotes

if TYPE_CHECKING:
    import pandas as pd

    from sucre.analysis.scores import Scores


def score(
    key: File,
    response: File,
    *,
    match: Match = "exact",
    singletons: bool = True,
    mode: Mode = "full",
    format: str | None = None,
    columns: str | None = None,
    setting: str = "gold",
    language: str | None = None,
    skip_invalid: bool = False,
    encoding: str | None = None,
    by_file: bool = False,
    relations: Names = (),
    spans: Names = (),
) -> pd.DataFrame:
    """Score a response file or folder against a key: recall, precision and f1 by metric.

    With `by_file`, they are by file of the key and metric, and the last file is their "mean".
    """
    from sucre.jobs.score_files import score_files

    result = score_files(
        Path(key),
        Path(response),
        LoggedNotes(),
        match=match,
        singletons=singletons,
        mode=mode,
        format=format,
        columns=columns,
        setting=setting,
        language=language,
        skip_invalid=skip_invalid,
        encoding=encoding,
        relations=repeated(relations),
        spans=repeated(spans),
    )
    if by_file:
        return _file_frame(
            replace(result, by_file=result.by_file or {Path(key).name: result.total})
        )
    return score_frame(result)


def score_frame(result: Scores) -> pd.DataFrame:
    import pandas as pd

    from sucre.evaluation.scoring import scores

    return pd.DataFrame.from_dict(scores(result.total), orient="index").rename_axis("metric")


def _file_frame(result: Scores) -> pd.DataFrame:
    import pandas as pd

    from sucre.evaluation.scoring import scores

    figures = [*map(scores, result.by_file.values()), result.mean()]
    frames = [pd.DataFrame.from_dict(each, orient="index") for each in figures]
    return pd.concat(frames, keys=[*result.by_file, "mean"], names=["file", "metric"])
