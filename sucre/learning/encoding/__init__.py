"""From feature values to the numbers that classifiers read."""
