"""What went wrong and why: scores, errors, comparisons and experiments. It uses no database."""
