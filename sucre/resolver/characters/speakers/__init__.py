"""Who speaks each quoted turn, and to whom."""
