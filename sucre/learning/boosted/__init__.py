"""Gradient-boosted trees: trained by LightGBM, and stored and run as NumPy arrays."""
