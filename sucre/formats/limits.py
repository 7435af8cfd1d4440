"""The largest input that the readers accept."""

LINE_CHARACTERS = 1_000_000
SENTENCE_WORDS = 10_000
SENTENCE_ROWS = 2 * SENTENCE_WORDS
"""More lines than a sentence within the limit can have, with its multiword tokens."""
MARKABLE_WORDS = 2_000
TREE_DEPTH = 1_000
DOCUMENT_CHARACTERS = 50_000_000
"""A line of JSON Lines, which is a whole document."""
TABLE_COLUMNS = 500
