"""MMAX2: a project file, a file of words, and a file of markables for each level."""
