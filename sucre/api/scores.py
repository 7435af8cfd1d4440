"""Scores as a frame."""

from pathlib import Path

import pandas as pd

from sucre.api.arguments import File, check_scoring
from sucre.evaluation import scoring
from sucre.formats.registry import ReadOptions
from sucre.pipeline.file_scores import score_files
from sucre.pipeline.options import Match, Mode
from sucre.report.progress import LoggedNotes


def score_frame(counts: scoring.Counts) -> pd.DataFrame:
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
    setting: str = "gold",
    language: str | None = None,
) -> pd.DataFrame:
    """Score a response file or folder against a key: recall, precision and f1 by metric."""
    check_scoring(match, mode)
    options = ReadOptions(format, columns, setting=setting)
    settings = scoring.Settings(match, singletons, mode)
    counts = score_files(Path(key), Path(response), options, settings, language, LoggedNotes())
    return score_frame(counts)
