"""brat: a text file, and an .ann file of spans and relations."""
