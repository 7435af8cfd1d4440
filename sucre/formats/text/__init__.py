"""Running text: read as it is, and written plain or with its anaphors replaced."""
