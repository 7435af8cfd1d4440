"""SUCRE inside other libraries."""
