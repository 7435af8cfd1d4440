"""Zeros: what their verbs say of them, and putting them among the words."""
