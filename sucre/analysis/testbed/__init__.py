"""The test-bed: how many points each stage loses, measured by making it perfect."""
