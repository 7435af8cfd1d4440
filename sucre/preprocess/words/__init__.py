"""Word features: tag maps, lexicons and the names of people."""
