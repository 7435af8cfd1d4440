"""Tags, syntax and named entities from spaCy, for a loaded corpus or for plain text."""
