"""Settling names and speakers across a whole text, after a model has scored its links."""
