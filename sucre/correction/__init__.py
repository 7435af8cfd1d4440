"""Correcting chains by hand: edits, their history, differences, and the doubts of a model."""
