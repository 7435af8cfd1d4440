"""The columnar document that every stage reads and writes."""
