"""The feature definition language: text, to a typed tree, to NumPy or SQL."""
