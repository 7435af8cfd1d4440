"""Retraining by cross-validation, to measure what features are worth."""
