"""Dependency and constituent trees, and the conversion of constituents to dependencies."""
