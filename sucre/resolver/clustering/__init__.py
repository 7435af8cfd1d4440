"""From scored links, or from rules, to each markable's antecedent."""
