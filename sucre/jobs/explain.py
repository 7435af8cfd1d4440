"""`sucre explain`: one markable of a run or a corpus, or a model as a whole."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sucre.analysis.excerpts import context
from sucre.analysis.explain.evidence import Evidence, Replay
from sucre.analysis.explain.explainer import Detail, Explainer
from sucre.analysis.explain.model_summary import ModelSummary
from sucre.analysis.explain.records import Explanation
from sucre.corpus.choices import Match
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus, find_corpus
from sucre.db.database import Database
from sucre.evaluation.scoring import Settings
from sucre.jobs.inputs.replay import RunEvidence
from sucre.jobs.inputs.resolver import open_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.report.terminal.tables import printable
from sucre.resolver.model import read_model
from sucre.resolver.spec import ResolverSpec
from sucre.resources import find_model

_STALE = (
    "The tables have changed since the run was made, and it would now decide otherwise. "
    "This explains the decision as it is now."
)
_MOST_LISTED = 12


@dataclass(frozen=True)
class MarkableQuery:
    """A markable as the user names it: by its id, or by its document and text."""

    id: int | None = None
    document: str | None = None
    text: str | None = None
    occurrence: int | None = None

    def __post_init__(self) -> None:
        by_text = self.document is not None, self.text is not None
        if not (all(by_text) if self.id is None else not any(by_text) and self.occurrence is None):
            raise SucreError("give --markable ID, or else --document NAME and --text TEXT")

    def document_id(self, corpus: StoredCorpus) -> int:
        if self.id is None:
            return corpus.document_ids(self.document)[0]
        if (found := corpus.document_of_markable(self.id)) is None:
            raise SucreError(
                f"corpus '{corpus.name}' has no markable {self.id}; "
                "`sucre errors` gives ids, or name one by --document and --text"
            )
        return found

    def find(self, document: Document, key: Document) -> tuple[bool, int]:
        """Whether only the key has the markable, and its row."""
        for of_key, side in ((False, document), (True, key)):
            if self.text is None:
                rows = np.flatnonzero(side.markables["id"] == self.id).tolist()
            else:
                text = _letters(self.text)
                rows = [r for r in range(len(side.markables)) if text in _spellings(side, r)]
            if rows:
                return of_key, self._occurrence(side, rows)
        if self.text is None:
            raise SucreError(f"markable {self.id} was detected by another run; give that --run")
        raise SucreError(
            f"no markable of '{self.document}' reads '{self.text}'; "
            "`sucre chains --singletons` lists them"
        )

    def _occurrence(self, document: Document, rows: list[int]) -> int:
        occurrence = 1 if self.occurrence is None and len(rows) == 1 else self.occurrence
        if occurrence is not None and 1 <= occurrence <= len(rows):
            return rows[occurrence - 1]
        listed = "".join(
            f"\n{place:4}  {printable(context(document, row, 6))}"
            for place, row in enumerate(rows[:_MOST_LISTED], 1)
        )
        raise SucreError(
            f"choose which '{self.text}' with --occurrence, from 1 to {len(rows)}:{listed}"
        )


def _spellings(document: Document, row: int) -> tuple[str, str]:
    """They differ for a zero, which may be named without its verb."""
    words = document.words["string"][document.word_indices(row)]
    return _letters(document.text(row)), _letters("".join(words))


def _letters(text: str) -> str:
    return "".join(text.casefold().split())


def explain_run(
    run: StoredRun,
    query: MarkableQuery,
    detail: Detail,
    trust: Collection[str],
    progress: Progress,
    device: str | None = None,
) -> Explanation:
    number, source = query.document_id(run.corpus), RunEvidence(run, trust, progress, device=device)
    decisions = source.decisions(number)
    run.document_ids(decisions.key.name)  # refuses one that an annotator has not begun
    found = query.find(decisions.document, decisions.key)
    evidence = source.replay(decisions) or source.stored(decisions)
    if not decisions.agree(evidence.decisions):
        progress.note(_STALE)
    return _explain(evidence, detail, *found)


def explain_corpus(
    database: Database,
    corpus: str,
    spec: ResolverSpec,
    match: Match,
    query: MarkableQuery,
    detail: Detail,
    trust: Collection[str],
    progress: Progress,
    device: str | None = None,
) -> Explanation:
    """Resolves the markable's document now, and stores nothing."""
    with database.read() as connection:
        stored = find_corpus(connection, corpus)
        number = query.document_id(stored)
        resolver, _, fetcher, *_ = open_resolver(stored, spec, trust, progress, device=device)
        key, has_gold = fetcher(connection).document(number), stored.judges(number)
    document = resolver.detect(key)
    found, settings = query.find(document, key), Settings(match, mode=resolver.candidates.mode)
    return _explain(Replay(resolver, key, document, settings, has_gold), detail, *found)


def _explain(evidence: Evidence, detail: Detail, of_key: bool, row: int) -> Explanation:
    explainer = Explainer(evidence, detail)
    rows = np.flatnonzero(evidence.decisions.key_rows == row) if of_key else np.array([row])
    return next(explainer.explain(rows)) if len(rows) else explainer.explain_undetected(row)


def explain_model(model: str | Path, depth: int, trust: Collection[str]) -> ModelSummary:
    if depth < 1:
        raise SucreError("the depth must be at least 1")
    return ModelSummary.of(read_model(find_model(model), trust), depth)
