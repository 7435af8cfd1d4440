"""A small feed-forward network, trained and run in NumPy."""
