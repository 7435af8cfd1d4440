"""Quoted speech: quotation detection, and speaker and addressee attribution."""
