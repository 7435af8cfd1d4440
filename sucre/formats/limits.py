"""The largest input that the readers accept."""

LINE_CHARACTERS = 1_000_000
SENTENCE_WORDS = 10_000
MARKABLE_WORDS = 2_000
