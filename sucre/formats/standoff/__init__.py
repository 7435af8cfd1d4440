"""What the formats of annotation tools share: spans of a text, and relations between them."""
