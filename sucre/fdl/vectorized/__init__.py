"""The NumPy back end: evaluates typed trees on all links or rows of a document at once."""
