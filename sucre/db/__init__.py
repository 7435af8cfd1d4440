"""The tables, and moving documents and runs in and out of them."""
