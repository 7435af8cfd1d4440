"""The largest input that the readers accept."""

LINE_CHARACTERS = 1_000_000
SENTENCE_WORDS = 10_000
MARKABLE_WORDS = 2_000
DOCUMENT_CHARACTERS = 50_000_000
"""A line of JSON Lines, which is a whole document."""
TABLE_COLUMNS = 500
