"""Personal names, and the cast of characters who bear them."""
