"""The Python API: what the commands do, with frames for results."""
