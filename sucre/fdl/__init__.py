"""The feature definition language (FDL): its compiler, and its NumPy and SQL back ends."""
