"""Judging features against the errors of a run, without retraining: `try` and `suggest`."""
