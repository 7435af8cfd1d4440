"""Explaining one markable of a run or a corpus."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from sucre.analysis.decisions import run_settings
from sucre.analysis.explain.evidence import Evidence, Replay
from sucre.analysis.explain.explainer import Explainer
from sucre.analysis.explain.reasons import Depth
from sucre.analysis.explain.records import Explanation, context
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs, schema
from sucre.db.corpora import Corpus
from sucre.db.database import Database
from sucre.evaluation.scoring import Settings
from sucre.pipeline.options import DecodeOptions, Match
from sucre.pipeline.plans import staged_plan
from sucre.pipeline.review import Review
from sucre.report.terminal.tables import printable

_STALE = (
    "The tables have changed since the run was made, and it would now decide otherwise. "
    "This explains the decision as it is now."
)
_MOST_LISTED = 12


@dataclass(frozen=True)
class Wanted:
    """A markable: by its id, or by its document and text."""

    id: int | None = None
    document: str | None = None
    text: str | None = None
    occurrence: int | None = None

    def __post_init__(self) -> None:
        by_text = self.document is not None, self.text is not None
        if not (all(by_text) if self.id is None else not any(by_text) and self.occurrence is None):
            raise SucreError("give --markable ID, or else --document NAME and --text TEXT")


@dataclass(frozen=True)
class Subject:
    """Whose decision to explain: a run's, or that of a model or rules on a corpus."""

    run: str | None = None
    corpus: str | None = None
    model: Path | None = None
    rules: str | Path | None = None
    trust: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        resolver = self.model or self.rules
        if (self.corpus or resolver) if self.run is not None else not (self.corpus and resolver):
            raise SucreError("give --run NAME, or else --corpus NAME with --model or --rules")


def explain(
    database: Database,
    subject: Subject,
    wanted: Wanted,
    match: Match,
    depth: Depth,
    progress: Progress,
) -> Explanation:
    with database.read() as connection:
        gather = _of_corpus if subject.run is None else _of_run
        evidence, of_key, row = gather(connection, subject, wanted, match, progress)
    explainer = Explainer(evidence, depth)
    rows = np.flatnonzero(evidence.decisions.partners == row) if of_key else np.array([row])
    return next(explainer.explain(rows)) if len(rows) else explainer.explain_undetected(row)


def _of_run(
    connection: sa.Connection, subject: Subject, wanted: Wanted, match: Match, progress: Progress
) -> tuple[Evidence, bool, int]:
    run = runs.find_decoding(connection, str(subject.run))
    review = Review(connection, run, run_settings(run, match, singletons=True))
    number = _document_id(connection, review.corpus, wanted)
    if note := review.restore(subject.trust, progress):
        progress.note(note)
    stored = review.decisions(number)
    of_key, row = _find(wanted, stored.document, stored.key)
    evidence = review.replay(stored) or review.stored(stored)
    if not stored.agree(evidence.decisions):
        progress.note(_STALE)
    return evidence, of_key, row


def _of_corpus(
    connection: sa.Connection, subject: Subject, wanted: Wanted, match: Match, progress: Progress
) -> tuple[Evidence, bool, int]:
    corpus = corpora.find_corpus(connection, str(subject.corpus))
    number = _document_id(connection, corpus, wanted)
    options = DecodeOptions(subject.model, subject.rules, trust=subject.trust)
    plan = staged_plan(connection, corpus, options, progress)
    key, detect = plan.fetcher(connection).document(number), plan.resolver.detect
    document = detect(key) if detect else key
    of_key, row = _find(wanted, document, key)
    has_gold = bool(corpora.count_gold_markables(connection, corpus.id))
    settings = Settings(match, mode=plan.record["mode"])
    return Replay(plan.resolver, key, document, settings, has_gold), of_key, row


def _document_id(connection: sa.Connection, corpus: Corpus, wanted: Wanted) -> int:
    ids = corpora.document_ids(connection, corpus.id, wanted.document)
    if wanted.id is None:
        return ids[0]
    query = sa.select(schema.markable.c.document_id).where(schema.markable.c.id == wanted.id)
    number = connection.scalar(query) if 0 <= wanted.id < 2**31 else None
    if number not in ids:
        raise SucreError(
            f"corpus '{corpus.name}' has no markable {wanted.id}; "
            "`sucre errors` gives ids, or name one by --document and --text"
        )
    return int(number)


def _letters(text: str) -> str:
    return "".join(text.casefold().split())


def _find(wanted: Wanted, document: Document, key: Document) -> tuple[bool, int]:
    """Whether only the key has the markable, and its row."""
    for of_key, side in ((False, document), (True, key)):
        if wanted.text is None:
            rows = np.flatnonzero(side.markables["id"] == wanted.id).tolist()
        else:
            text = _letters(wanted.text)
            rows = [r for r in range(len(side.markables)) if _letters(side.text(r)) == text]
        if rows:
            return of_key, _pick(side, rows, wanted)
    if wanted.text is None:
        raise SucreError(f"markable {wanted.id} was detected by another run; give that --run")
    raise SucreError(
        f"no markable of '{wanted.document}' reads '{wanted.text}'; "
        "`sucre chains --singletons` lists them"
    )


def _pick(document: Document, rows: list[int], wanted: Wanted) -> int:
    occurrence = 1 if wanted.occurrence is None and len(rows) == 1 else wanted.occurrence
    if occurrence is not None and 1 <= occurrence <= len(rows):
        return rows[occurrence - 1]
    listed = (
        f"\n{place:4}  {printable(context(document, row, 6))}"
        for place, row in enumerate(rows[:_MOST_LISTED], 1)
    )
    raise SucreError(
        f"choose which '{wanted.text}' with --occurrence, from 1 to {len(rows)}:{''.join(listed)}"
    )
