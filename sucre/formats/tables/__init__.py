"""The bare tables: words, markables and links as three CSV or TSV files."""
