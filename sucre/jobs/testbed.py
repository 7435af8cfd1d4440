"""The test-bed over a corpus, for a model, rules, or the plan of a stored run."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import sqlalchemy as sa

from sucre.analysis.testbed.counts import summarise
from sucre.analysis.testbed.oracles import Chain
from sucre.analysis.testbed.responses import find_key, testbed_of_stored_response
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.annotation import SPACY_PREFIX as PREFIX
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora, runs, schema
from sucre.db.corpora import Corpus
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.evaluation.alignment import pair_documents
from sucre.evaluation.scoring import Settings
from sucre.jobs.annotate import AnnotateOptions, annotate_document, annotators_for
from sucre.pipeline.options import DecodeOptions, Match
from sucre.pipeline.plans import Plan, plan_of_run, staged_plan
from sucre.resolver.resolver import StagedResolver


@dataclass(frozen=True)
class Setup:
    """How to score, and where the two annotations for measuring preprocessing come from."""

    match: Match = "exact"
    singletons: bool = True
    gold_corpus: str | None = None
    """The same documents with gold syntax, for a corpus that was annotated automatically."""
    pipeline: str | None = None
    """A spaCy pipeline to put before the chain, for a corpus with gold syntax."""

    def __post_init__(self) -> None:
        if self.gold_corpus and self.pipeline:
            raise SucreError(
                "give --gold-corpus for a corpus that was parsed automatically, or --pipeline "
                "for one with gold syntax, but not both"
            )


def testbed(
    database: Database, corpus: str, options: DecodeOptions, setup: Setup, progress: Progress
) -> Testbed:
    with database.read() as connection:
        found = find_key(connection, corpus)
        if options.markables is None and _can_detect(connection, found, setup):
            options = replace(options, markables="detected")
        elif options.markables is None and not (options.detector or options.conventions):
            options = replace(options, markables="gold")
        plan = staged_plan(connection, found, options, progress)
        return _measure(connection, found, plan, setup, progress)


def testbed_of_run(
    database: Database,
    run_name: str,
    trust: tuple[str, ...],
    progress: Progress,
    setup: Setup | None = None,
) -> Testbed:
    """The run's model or rules are run again, behind a detector even if the run had none."""
    setup = setup or Setup()
    with database.read() as connection:
        run = runs.find_decoding(connection, run_name)
        corpus, record = find_key(connection, runs.corpus_name(connection, run)), run.options
        if record.get("model") or record.get("rules"):
            if record["source"] == schema.GOLD and _can_detect(connection, corpus, setup):
                record = {**record, "source": "rules"}
            plan = plan_of_run(connection, corpus, record, tuple(trust), progress)
            return _measure(connection, corpus, plan, setup, progress)
    settings = Settings(setup.match, setup.singletons, record.get("mode", "full"))
    return testbed_of_stored_response(database, run_name, settings, progress)


def _can_detect(connection: sa.Connection, corpus: Corpus, setup: Setup) -> bool:
    return bool(setup.pipeline) or corpora.has_values(connection, corpus.id, schema.word, "deprel")


def _has_gold_syntax(connection: sa.Connection, corpus: Corpus) -> bool:
    automatic = corpora.annotations(connection, corpus.id)[0].startswith(PREFIX)
    return not automatic and corpora.has_values(connection, corpus.id, schema.word, "deprel")


def _has_wordnet(connection: sa.Connection, corpus: Corpus) -> bool:
    return corpora.has_values(connection, corpus.id, schema.word, "synsets")


def _measure(
    connection: sa.Connection,
    corpus: Corpus,
    plan: Plan[StagedResolver],
    setup: Setup,
    progress: Progress,
) -> Testbed:
    resolver = plan.resolver
    settings = Settings(setup.match, setup.singletons, resolver.candidates.mode)  # type: ignore[arg-type]
    notes, gold_syntax = {}, _has_gold_syntax(connection, corpus)
    if not (setup.gold_corpus or (setup.pipeline and gold_syntax)):
        notes["preprocessing"] = (
            "the corpus's own syntax was used; --pipeline puts a parser in its place"
            if gold_syntax
            else "it needs the same documents with gold syntax, as --gold-corpus"
        )
    if not resolver.detect:
        notes |= dict.fromkeys(("detection", "heads"), "the chain ran on gold markables")
    total = len(corpora.document_ids(connection, corpus.id))
    pairs = _annotations(connection, corpus, plan.fetcher(connection), setup)
    tallies = [
        Chain(resolver, given, gold, settings).tally()
        for given, gold in progress.track(pairs, "Testing the stages", total)
    ]
    return summarise(tallies, settings, notes)


def _annotations(
    connection: sa.Connection, corpus: Corpus, fetcher: Fetcher, setup: Setup
) -> Iterator[tuple[Document, Document | None]]:
    """Each document as the chain gets it, and with gold syntax where that is another version."""
    documents = map(fetcher.document, corpora.document_ids(connection, corpus.id))
    if setup.pipeline:
        options = AnnotateOptions(setup.pipeline, wordnet=_has_wordnet(connection, corpus))
        annotators = annotators_for(options, corpus.language)
        gold = _has_gold_syntax(connection, corpus)
        for each in documents:
            yield annotate_document(annotators, deepcopy(each)), each if gold else None
    elif setup.gold_corpus:
        other = corpora.find_corpus(connection, setup.gold_corpus)
        if not _has_gold_syntax(connection, other):
            raise SucreError(f"corpus '{other.name}' has no gold syntax, so it is no --gold-corpus")
        if _has_wordnet(connection, other) != _has_wordnet(connection, corpus):
            raise SucreError(
                f"only one of '{corpus.name}' and '{other.name}' has WordNet, which would pass "
                "for a difference in preprocessing; run `sucre annotate --wordnet` on both"
            )
        for each in documents:
            yield each, _counterpart(connection, fetcher, each, other)
    else:
        yield from ((each, None) for each in documents)


def _counterpart(
    connection: sa.Connection, fetcher: Fetcher, document: Document, corpus: Corpus
) -> Document:
    try:
        gold = fetcher.document(corpora.document_ids(connection, corpus.id, document.name)[0])
        return pair_documents([document], [gold])[0][1]
    except SucreError as error:
        raise SucreError(f"the gold corpus '{corpus.name}' is of other texts: {error}") from None
