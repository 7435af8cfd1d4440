"""The note for an output file whose suffix promises another format than it gets."""

from collections.abc import Callable
from pathlib import Path

from sucre.formats.registry import formats_by_suffix

ANY_FORMAT = {".key", ".response"}
"""These suffixes name a file's part in scoring, whatever its format."""


def note_suffix(out: Path | None, format: str, note: Callable[[str], None]) -> None:
    """Users may expect a suffix such as `.jsonl` to choose the format."""
    if out is None or out.suffix.lower() in ANY_FORMAT:
        return
    for name in formats_by_suffix(out):
        if name != format:
            note(f"{out} is written as {format}; for {name}, give --format {name}.")
