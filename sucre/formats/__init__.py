"""Readers and writers of corpus files, text and spreadsheets."""
