"""Warnings about a feature file that compiles: misspelt values, comparisons that never hold."""
