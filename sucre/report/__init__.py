"""Views of results, for the terminal and the browser."""
