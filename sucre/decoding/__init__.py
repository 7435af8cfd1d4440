"""From scored links, or from rules, to entities."""
