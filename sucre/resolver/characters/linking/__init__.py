"""Linking the markables that neither a name nor a turn settles."""
