"""Inputs that several jobs open, checked against the database before any work starts."""
