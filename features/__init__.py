"""The feature files that ship with SUCRE."""
