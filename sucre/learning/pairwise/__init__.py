"""Mention-pair models: scikit-learn classifiers that score each link on its own."""
