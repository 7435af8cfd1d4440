"""Optional annotation from outside sources: spaCy, Penn trees, WordNet and encoders."""
