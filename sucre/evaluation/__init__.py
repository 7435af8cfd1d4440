"""Matching a response to its key, the coreference metrics, and bootstrap intervals."""
