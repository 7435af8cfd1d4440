"""`sucre decode`: from a corpus and a model, rules or a file of link scores, to a stored run."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.corpus.quotations import Dialogue
from sucre.db.corpora import StoredCorpus, find_corpus
from sucre.db.database import Database
from sucre.db.fetch import RUNNING_TEXT, Fetcher
from sucre.db.runs import Run, RunKind, RunResult
from sucre.execution.runs import fill_run, result_of, stored_spans
from sucre.execution.workers import ONE_PROCESS, Workers
from sucre.formats.characters.dialogue import describe_dialogue
from sucre.jobs.inputs.columns import fetcher_for
from sucre.jobs.inputs.resolver import open_resolver
from sucre.resolver.archive import digest
from sucre.resolver.building import DEFAULT_THRESHOLD
from sucre.resolver.resolution import Resolution
from sucre.resolver.resolver import Resolver, ScoreFileResolver
from sucre.resolver.spec import ResolverSpec


def decode(
    database: Database,
    corpus: str,
    run: str,
    spec: ResolverSpec,
    trust: Collection[str],
    replace: bool,
    progress: Progress,
    workers: Workers = ONE_PROCESS,
    encoding: str | None = None,
    device: str | None = None,
) -> None:
    if bool(spec.model or spec.rules) == bool(spec.scores):
        raise SucreError("give --model, --rules or both; or else --scores")
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        resolver, spec, fetcher = (
            _open_scores(found, spec, encoding)
            if spec.scores
            else open_resolver(found, spec, trust, progress, device=device)[:3]
        )
    fill_run(
        database,
        Run(0, found.id, run, RunKind.DECODING, spec.name, spec.to_record(), finished=False),
        lambda unfinished: ResolverSpec.from_record(unfinished.options, unfinished.model) == spec,
        partial(_fetcher_with_text, fetcher),
        partial(decode_documents, resolver, spec.all_links),
        replace,
        progress,
        workers,
    )


def decode_documents(
    resolver: Resolver | ScoreFileResolver, all_links: bool, documents: Sequence[Document]
) -> list[RunResult]:
    return [_result(each, all_links) for each in resolver.resolve_all(documents)]


def _result(resolution: Resolution, all_links: bool) -> RunResult:
    result = result_of(resolution.document, resolution.link_table(all_links), resolution.entities)
    response = resolution.response()
    response.features = response.features | {"text": response.features.get(RUNNING_TEXT)}
    characters, quotations = describe_dialogue(response)
    quotations = stored_spans(response.words, quotations, result.first_word_id)
    return result._replace(dialogue=Dialogue(characters, quotations))


def _fetcher_with_text(
    make: Callable[[sa.Connection], Fetcher], connection: sa.Connection
) -> Fetcher:
    fetcher = make(connection)
    fetcher.include_text()
    return fetcher


def _open_scores(
    corpus: StoredCorpus, given: ResolverSpec, encoding: str | None
) -> tuple[ScoreFileResolver, ResolverSpec, Callable[[sa.Connection], Fetcher]]:
    from sucre.jobs.inputs.sheets import read_link_scores

    if given.markables == "detected" or given.detector:
        raise SucreError("--scores names gold markables by id; leave out --markables detected")
    path, mode = Path(str(given.scores)), given.mode or "full"
    threshold = DEFAULT_THRESHOLD if given.threshold is None else given.threshold
    resolver = ScoreFileResolver(read_link_scores(corpus, path, encoding), threshold, mode)
    spec = ResolverSpec(
        scores=str(path.resolve()),
        digest=digest(path),
        markables="gold",
        threshold=threshold,
        mode=mode,
        all_links=given.all_links,
        characters=False,
    )
    return resolver, spec, fetcher_for([])
