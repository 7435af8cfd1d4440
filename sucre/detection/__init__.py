"""Finding markables: by rules over the syntax, or with a detector learned from a corpus."""
