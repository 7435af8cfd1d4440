"""A document in, entities out; the model, its training and its file. It uses no database."""
