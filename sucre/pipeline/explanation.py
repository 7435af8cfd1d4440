"""Explaining one markable of a run or a corpus, or a model as a whole."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs, schema
from sucre.db.corpora import Corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.learning.inspection import feature_use, features_of, tree_rules
from sucre.learning.model import read_model
from sucre.pipeline.explainer import Explainer
from sucre.pipeline.options import DecodeOptions, Match
from sucre.pipeline.plans import plan_of_run, staged_plan
from sucre.pipeline.reasons import Depth
from sucre.pipeline.run_errors import stored_decisions
from sucre.report.explanations import Explanation, context
from sucre.report.terminal import printable

STALE = "The tables have changed since the run was made, and it would now decide otherwise."

_MOST_USED, _MOST_LISTED = 15, 12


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
        run = None if subject.run is None else runs.find_decoding(connection, subject.run)
        name = runs.corpus_name(connection, run) if run else str(subject.corpus)
        corpus = corpora.find_corpus(connection, name)
        number = _document_id(connection, corpus, wanted)
        if run:
            plan = plan_of_run(connection, corpus, run.options, subject.trust, progress)
        else:
            options = DecodeOptions(subject.model, subject.rules, trust=subject.trust)
            plan = staged_plan(connection, corpus, options, progress)
        has_gold = bool(corpora.count_gold_markables(connection, corpus.id))
        fetcher = Fetcher(connection, vectors=True)
        key, detect = fetcher.document(number), plan.resolver.detect
        stored = stored_decisions(fetcher, run, key, match, has_gold) if run else None
    document = stored.document if stored else detect(key) if detect else key
    side, row = _find(wanted, document, key)
    explainer = Explainer(plan.resolver, key, document, match, has_gold, depth)
    if stored and not np.array_equal(stored.antecedents, explainer.decisions.antecedents):
        progress.note(f"{STALE} This explains the decision as it is now.")
    rows = np.array([row]) if side is document else np.flatnonzero(explainer.partners == row)
    return next(explainer.explain(rows)) if len(rows) else explainer.explain_undetected(row)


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


def _find(wanted: Wanted, *sides: Document) -> tuple[Document, int]:
    """The first of the sides that has the markable, and its row there."""
    for side in sides:
        if wanted.text is None:
            rows = np.flatnonzero(side.markables["id"] == wanted.id).tolist()
        else:
            text = _letters(wanted.text)
            rows = [r for r in range(len(side.markables)) if _letters(side.text(r)) == text]
        if rows:
            return side, _pick(side, rows, wanted)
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


def describe_model(path: Path, depth: int, trust: Collection[str] = ()) -> dict[str, Any]:
    """How it was trained, its most used features, and for a tree the top `depth` levels."""
    if depth < 1:
        raise SucreError("the depth must be at least 1")
    model = read_model(path, trust)
    use, rules = feature_use(model.linker), tree_rules(model.linker)
    return {
        **asdict(model.description),
        "features": len(features_of(model.linker)),
        "measure": use.measure,
        "most_used": dict(islice(use.percentages.items(), _MOST_USED)),
        "rules": [branch._asdict() for branch in rules.branches(depth)] if rules else [],
    }
