"""A text's characters and quotations, as tables."""
