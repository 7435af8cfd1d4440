"""JSON Lines as neural systems such as e2e-coref use it: a document on each line."""
