"""Aligned tables, and text that is safe to print."""

import re
from collections.abc import Iterable, Sequence


def printable(value: object) -> str:
    """Escapes control characters, so that a corpus cannot send codes to the terminal."""
    text = "" if value is None else str(value)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+<]?[\d,]*\.?\d+(e[-+]?\d+)?%?|", text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns lined up, with numbers on the right."""
    cells = [list(map(printable, row)) for row in (header, *rows)]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    aligns = [str.rjust if all(map(_is_number, column[1:])) else str.ljust for column in columns]
    cells.insert(1, ["-" * width for width in widths])
    lines = (zip(aligns, row, widths, strict=True) for row in cells)
    return "\n".join(
        "  ".join(align(cell, n) for align, cell, n in line).rstrip() for line in lines
    )
