"""One module for each command: open the inputs, compute, and store or return the result."""
