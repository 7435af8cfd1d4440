"""What a release promised and stored must hold in every later one.

`freeze.py` makes each numbered folder from a release's commit. Never change the files in them.

    interface.json      signatures, frames, JSON keys, commands and tables
    results.json.gz     the commands that filled the databases, and what they gave
    workspace/          a user's folder: corpora, feature files, models and both databases
    *.sucre             models of the demo corpus, each with a run in database.sqlite.gz

This package uses only what the manual documents, so that it works on every release.
"""
