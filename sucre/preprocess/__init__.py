"""Preprocessing: the word, sentence and markable columns that are derived from a corpus."""
