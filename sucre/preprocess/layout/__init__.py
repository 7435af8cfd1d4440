"""The prose in a text as it comes: without marks and code, and divided as its layout shows."""
