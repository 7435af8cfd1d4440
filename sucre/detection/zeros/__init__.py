"""Restoring zeros, the pronouns that a text leaves out."""
