"""Text in CSV files that a spreadsheet may open."""

import re

# A sign that is followed by nothing but a number or more signs ("-5", "--") computes nothing.
FORMULA = r"^\s*(=|@.|[-+].*[^-+0-9.]|[-+].*[0-9.][-+])"

_looks_like_formula = re.compile(FORMULA, re.DOTALL).match


def as_text(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _looks_like_formula(cell) else cell
