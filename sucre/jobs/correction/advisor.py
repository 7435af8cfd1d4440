"""`Advisor`: a model's suggestions and doubts for the documents that are being corrected."""

from collections.abc import Collection
from dataclasses import dataclass
from threading import Lock

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.correction.doubts import Advice
from sucre.correction.scores import Detection, LinkScores, detect, rescore_links, score_links
from sucre.db import annotations
from sucre.db.annotations import Place
from sucre.db.corpora import StoredCorpus, corpus_of_document
from sucre.db.database import Database
from sucre.db.runs import all_runs
from sucre.jobs.correction.editor import Address
from sucre.jobs.inputs.resolver import OpenedResolver, open_resolver, reopen_resolver
from sucre.resolver.model import read_model
from sucre.resolver.spec import ResolverSpec
from sucre.resources import find_model

_KEPT_DOCUMENTS = 4


@dataclass
class _Scored:
    """What a model has computed for one annotator's document."""

    opened: OpenedResolver
    key: Document
    detection: Detection
    scores: LinkScores | None = None


class Advisor:
    """Without a `model`, it takes that of the run that a document was begun from, or the newest."""

    def __init__(
        self,
        database: Database,
        model: str | None,
        trust: Collection[str],
        progress: Progress,
        device: str | None = None,
    ) -> None:
        if model:
            read_model(find_model(model), trust)  # so that a wrong name is refused at once
        self._database, self._model, self._trust, self._progress = database, model, trust, progress
        self._device = device
        self._scored: dict[tuple[int, str], _Scored] = {}
        self._lock = Lock()

    def forget(self, address: Address) -> None:
        """The next advice reads the words and the model afresh."""
        self._scored.pop(address[:2], None)

    def advice(self, address: Address) -> tuple[Advice, frozenset[str]]:
        """On the chains as they now are. With it come the sites that the annotator has checked."""
        with self._lock, self._database.read() as connection:
            corpus = corpus_of_document(connection, address.document_id)
            run = annotations.annotators_run(corpus, address.annotator)
            annotation = run and annotations.fetch_annotation(connection, run, address.document_id)
            if not annotation:
                raise SucreError(f"'{address.annotator}' has not begun this document")
            known = self._scored.pop(address[:2], None)
            if known is None:
                opened = self._open(corpus, annotation.origin)
                key = opened.fetcher(connection).document(address.document_id)
                known = _Scored(opened, key, detect(opened.resolver, key))
            self._scored[address[:2]] = known
            for oldest in [*self._scored][:-_KEPT_DOCUMENTS]:
                self._scored.pop(oldest, None)
            mentions = annotations.fetch_mentions(connection, Place.of(known.key), run)
            given = known.opened.resolver, known.key, mentions, known.detection
            old = known.scores
            known.scores = rescore_links(*given, old) if old else score_links(*given)
            return Advice(known.detection, known.scores), annotation.checked

    def _open(self, corpus: StoredCorpus, origin: str | None) -> OpenedResolver:
        if self._model:
            spec = ResolverSpec(model=self._model, markables="detected")
            return open_resolver(
                corpus, spec, self._trust, self._progress, of_stored_run=True, device=self._device
            )
        runs = all_runs(corpus.connection).values()
        own = {r.name: r for r in runs if r.corpus_id == corpus.id and r.options.get("model")}
        if not own:
            raise SucreError(
                "no model has decoded this corpus; run `sucre decode`, or `sucre serve --model`"
            )
        run = own.get(origin or "") or [*own.values()][-1]
        spec = ResolverSpec.from_record(run.options, run.model)
        return reopen_resolver(corpus, spec, self._trust, self._progress, self._device)
