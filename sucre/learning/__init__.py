"""Links to learn from, the classifiers, and model files."""
