"""`sucre chains`: the entities of a run, or a corpus's gold ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.running_text import attach_text
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.resolver.chosen_links import with_chosen_links


class Chains(NamedTuple):
    documents: Iterator[Document]
    singletons: bool
    """Whether to show them."""


def select_documents(
    database: Database,
    corpus: str | None,
    run: str | None,
    name: str | None = None,
    progress: Progress | None = None,
    with_text: bool = False,
) -> Iterator[Document]:
    """All documents or the named one, with the run's entities if there is a run, else the gold.

    `with_text` adds to the features of each its running text, if it was loaded from one, and to
    a run's markables their links.
    """
    progress = progress or Progress()
    with database.read() as connection:
        stored = None if run is None else StoredRun(connection, run, progress=progress)
        actual = stored.corpus.name if stored else corpus
        if actual is None:
            raise SucreError("give --run NAME or --corpus NAME")
        found = find_corpus(connection, corpus or actual)
        if found.name != actual:
            raise SucreError(f"run '{run}' is of the corpus '{actual}', not '{corpus}'")
        fetcher, ids = Fetcher(connection), (stored or found).document_ids(name)
        if stored and name is None:
            stored.note_coverage(ids, progress)
        for document in map(fetcher.document, progress.track(ids, "Reading")):
            if with_text and not attach_text(connection, document):
                progress.note(
                    f"The words of '{document.name}' no longer agree with the text that was "
                    "loaded, so only the words are written."
                )
            if stored:
                document = stored.with_quotations(stored.response(document, fetcher))
            yield _with_links(stored, document) if stored and with_text else document


def _with_links(run: StoredRun, response: Document) -> Document:
    """Resolved text reads its doubt from them. Only a model's confidences are probabilities."""
    if not run.spec.model:
        return response
    chosen = run.links(response, chosen_only=True)
    antecedents = np.full(len(response.markables), NO_ROW)
    antecedents[chosen.links.second] = chosen.links.first
    scored = run.links(response) if run.spec.all_links else chosen
    return with_chosen_links(response, scored, antecedents)
