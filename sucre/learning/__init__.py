"""Link scorers, and the encodings, networks and trees that they are built from."""
