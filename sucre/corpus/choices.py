"""The values of options with fixed choices. It imports nothing heavy, so that --help is quick."""

from typing import Any, Literal, TypeAlias, get_args

from sucre.corpus.errors import SucreError, suggest

Mode: TypeAlias = Literal["full", "noun", "pronoun"]
Match: TypeAlias = Literal["exact", "partial", "head"]
Sampling: TypeAlias = Literal["paper", "soon", "all"]
Purpose: TypeAlias = Literal["train", "decode"]
Engine: TypeAlias = Literal["numpy", "sql"]
Markables: TypeAlias = Literal["gold", "detected"]
DetectorName: TypeAlias = Literal["learned", "dependencies", "trees"]
Zeros: TypeAlias = Literal["given", "restored"]
Markup: TypeAlias = Literal["plain", "markdown", "html"]
Level: TypeAlias = Literal["link", "word", "markable", "sentence", "paragraph", "document"]
Unjudged: TypeAlias = Literal["singletons", "entities", "mentions"]
"""What a partly annotated corpus leaves unmarked. A fully annotated one has None.

`singletons`: all chains are marked, but singletons are not (OntoGUM).
`entities`: only some entities are marked, each with all its mentions (LitBank).
`mentions`: only some mentions are marked, and are judged only against each other (GAP).
"""

WINDOW = 100
"""By default, this many earlier markables are an anaphor's candidates."""

MAX_JOBS = 256


def check_choice(name: str, value: str | None, choices: Any) -> None:
    """Refuse a value that is not in the Literal type `choices`. None passes."""
    if value is not None and value not in get_args(choices):
        raise SucreError(f"there is no {name} '{value}'; {suggest(value, get_args(choices))}")


def check_window(window: int | None) -> None:
    if window is not None and not 1 <= window <= 1_000_000:
        raise SucreError("the window must be from 1 to 1,000,000 markables")


def check_jobs(jobs: int) -> None:
    if not 1 <= jobs <= MAX_JOBS:
        raise SucreError(f"--jobs must be from 1 to {MAX_JOBS}")
