"""`sucre accept`: a run's finished documents become the corpus's gold."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.mentions import Mention
from sucre.corpus.progress import Progress
from sucre.corpus.table import Table, objects
from sucre.correction.labels import gold_labels
from sucre.db import gold
from sucre.db.annotations import Place, delete_markables, fetch_mentions, require_annotations
from sucre.db.corpora import lock_corpora, update_statistics
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.runs import all_runs
from sucre.db.store import store_markables
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.preprocess.prepare import FROM_THE_HEAD, describe_markables


class _Plan(NamedTuple):
    """What accepting does to a document's gold. The keys are ids of markables."""

    added: dict[int, str]
    """The run's markables to copy, with their labels."""
    relabelled: dict[int, str]
    removed: list[int]

    @property
    def changes(self) -> bool:
        return any(self)


def accept(
    database: Database, name: str, names: tuple[str, ...], progress: Progress
) -> dict[str, Any]:
    """All or nothing. `names` are of documents; with none, it takes all that are finished."""
    with database.write(durable=True) as connection:
        require_annotations(connection)
        lock_corpora(connection)
        run, before = StoredRun(connection, name), all_runs(connection)
        if run.row.staleness:
            raise SucreError(run.row.staleness)
        fetcher, former, accepted = Fetcher(connection), None, gold.accepted_ids(connection)
        counts = dict.fromkeys(("documents", "changed", "markables"), 0)
        zeros = 0
        for number in progress.track(_chosen(run, names, progress), "Accepting"):
            key = fetcher.document(number)
            response = fetch_mentions(connection, Place.of(key), run.row)
            new = {each: mention for each, mention in response.items() if not mention.is_zero}
            plan = _plan(new, fetch_mentions(connection, Place.of(key), None))
            if plan.changes and (len(key.markables) or number in accepted):
                former = former or gold.create_former_gold(run.corpus)
                gold.copy_gold(run.corpus, key, former)
            if plan.added:
                rows = _copies(key, fetcher.markables(key, run.row.id), plan.added)
                store_markables(connection, *Place.of(key), rows, fetcher.user_columns)
            gold.relabel(connection, plan.relabelled)
            delete_markables(connection, plan.removed)
            gold.record_acceptance(connection, number, name)
            zeros += len(response) - len(new)
            for count, more in zip(counts, (1, plan.changes, len(new)), strict=True):
                counts[count] += more
        update_statistics(connection)
        after = all_runs(connection)
    if zeros:
        progress.note(
            f"The gold lacks the run's {counted(zeros, 'restored zero')}, since that would change "
            "its words. To train with them, export the run as CoNLL-U and load that as a corpus."
        )
    if stale := [each for each, old in before.items() if after[each].stale and not old.stale]:
        progress.note(f"These runs rest on the former gold, and are now stale: {', '.join(stale)}.")
    return {"run": name, "corpus": run.corpus.name, **counts, "former": former and former.name}


def _chosen(run: StoredRun, names: tuple[str, ...], progress: Progress) -> list[int]:
    how = "mark it finished in `sucre serve`"
    named = {run.document_ids(name)[0]: name for name in names}
    for name in (name for number, name in named.items() if not run.finished[number]):
        raise SucreError(f"run '{run.name}' has not finished document '{name}'; {how}")
    if named:
        return sorted(named)
    begun = run.document_ids()
    if not (ids := [each for each in begun if run.finished[each]]):
        raise SucreError(f"run '{run.name}' has no finished document; when one is done, {how}")
    if len(ids) < len(begun):
        progress.note(f"Leaving out {counted(len(begun) - len(ids), 'unfinished document')}.")
    return ids


def _plan(new: Mapping[int, Mention], old: Mapping[int, Mention]) -> _Plan:
    """A markable that the gold has already keeps its row, and so all that the user put there."""
    labels, added, relabelled = gold_labels(new, old), {}, {}
    sizes = np.bincount([each.entity for each in new.values()])
    waiting = defaultdict(list)
    for number, mention in old.items():
        waiting[mention.spans].append(number)
    for number, mention in new.items():
        label, alike = labels[mention.entity], waiting[mention.spans]
        if not alike:
            added[number] = label
            continue
        alike.remove(kept := next((each for each in alike if old[each].name == label), alike[0]))
        stays_unlabelled = not old[kept].name and not mention.name and sizes[mention.entity] == 1
        if old[kept].name != label and not stays_unlabelled:
            relabelled[kept] = label
    return _Plan(added, relabelled, [each for left in waiting.values() for each in left])


def _copies(key: Document, markables: Table, labels: Mapping[int, str]) -> Table:
    """A head that was not given is found again, since the syntax may be newer than the run."""
    rows = markables.take(np.isin(markables["id"], [*labels]))
    rows["entity"] = objects(map(labels.get, rows["id"].tolist()))
    del rows.columns["confidence"]  # a detector's doubt is no feature of a gold markable
    heads, given = rows["head"], rows["head_given"] == 1
    found = key.with_markables(rows.with_columns(head=np.where(given, heads, NO_ROW)))
    for name in FROM_THE_HEAD:
        del found.markables.columns[name]
    describe_markables(found)
    for name in FROM_THE_HEAD:
        is_current = (found.markables["head"] == heads) & rows[name].astype(bool)
        found.markables[name] = np.where(is_current, rows[name], found.markables[name])
    return found.markables
