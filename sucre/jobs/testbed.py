"""`sucre testbed`: for a model or rules on a corpus, a stored run, or another system's files."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from sucre.analysis.testbed.counts import summarise
from sucre.analysis.testbed.oracles import Oracles
from sucre.analysis.testbed.responses import (
    measure_responses,
    with_extra_markables,
    with_response_heads,
)
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.choices import Match
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus, find_corpus
from sucre.db.database import Database
from sucre.db.fetch import UNSCORED_COLUMNS, Fetcher
from sucre.evaluation.alignment import pair_documents
from sucre.evaluation.scoring import Settings
from sucre.fdl.tree import columns_read
from sucre.formats.registry import ReadOptions, read_documents
from sucre.jobs.annotate import AnnotateOptions, annotate_document, annotators_for
from sucre.jobs.inputs.columns import note_empty_columns
from sucre.jobs.inputs.resolver import OpenedResolver, open_resolver, reopen_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.resolver.columns import is_users
from sucre.resolver.spec import ResolverSpec


@dataclass(frozen=True)
class Preprocessing:
    """The source of a second annotation of the documents, to compare gold syntax with a parse."""

    gold_corpus: str | None = None
    """The same documents with gold syntax, for a corpus that was parsed automatically."""
    pipeline: str | None = None
    """A spaCy pipeline to parse with, for a corpus that has gold syntax."""

    def __post_init__(self) -> None:
        if self.gold_corpus and self.pipeline:
            raise SucreError(
                "give --gold-corpus for a corpus that was parsed automatically, or --pipeline "
                "for one with gold syntax, but not both"
            )

    @property
    def is_measured(self) -> bool:
        return bool(self.gold_corpus or self.pipeline)


@dataclass(frozen=True, kw_only=True)
class TestbedOptions:
    corpus: str | None
    run: str | None
    spec: ResolverSpec
    response: Path | None
    gold_response: Path | None
    """The same system's output on the key's markables."""
    reading: ReadOptions
    preprocessing: Preprocessing
    match: Match
    singletons: bool
    trust: tuple[str, ...]
    device: str | None = None

    def __post_init__(self) -> None:
        spec = self.spec
        sources = [bool(spec.model or spec.rules), self.response is not None, self.run is not None]
        if sum(sources) != 1 or (self.corpus is None) == (self.run is None):
            raise SucreError("give --corpus with --model, --rules or --response; or else --run")
        of_files = {"gold_response": self.gold_response, "format": self.reading.format}
        of_files["columns"] = self.reading.columns
        names = "markables", "detector", "zeros", "threshold", "window", "admit"
        of_decoding = {name: getattr(spec, name) for name in names}
        of_decoding["convention"] = spec.conventions or None
        if self.run is not None:
            beside, unused = "--run", {**of_files, **of_decoding, "mode": spec.mode}
        elif self.response:
            beside, unused = "--response", of_decoding | vars(self.preprocessing)
        else:
            beside, unused = "--model or --rules", of_files
        for name in (name for name, value in unused.items() if value is not None):
            raise SucreError(f"--{name.replace('_', '-')} does not go with {beside}")


def testbed(database: Database, options: TestbedOptions, progress: Progress) -> Testbed:
    spec, preprocessing = options.spec, options.preprocessing
    settings = Settings(options.match, options.singletons, spec.mode or "full")
    with database.read() as connection:
        if options.run is not None:
            run = StoredRun(
                connection, options.run, options.match, options.singletons, progress=progress
            )
            return testbed_of_run(
                run,
                preprocessing,
                options.trust,
                progress,
                add_detector=True,
                device=options.device,
            )
        corpus = find_corpus(connection, str(options.corpus))
        _require_gold(corpus)
        if options.response:
            return _testbed_of_files(corpus, options.response, options, settings, progress)
        if spec.markables is None:
            detects = (
                spec.detector or spec.conventions or preprocessing.pipeline or corpus.has_syntax
            )
            spec = replace(spec, markables="detected" if detects else "gold")
        opened = open_resolver(corpus, spec, options.trust, progress, device=options.device)
        return _measure(corpus, opened, preprocessing, settings, progress)


def testbed_of_run(
    run: StoredRun,
    preprocessing: Preprocessing,
    trust: Collection[str],
    progress: Progress,
    add_detector: bool = False,
    device: str | None = None,
) -> Testbed:
    """The run's model or rules are run again; if asked, behind a detector where it had none."""
    _require_gold(run.corpus)
    if run.spec.scores or run.spec.annotated:
        pairs = list(run.keys_and_responses(progress, "Reading"))
        return measure_responses(pairs, None, run.settings)
    detects = add_detector and (preprocessing.pipeline or run.corpus.has_syntax)
    spec = replace(run.spec, markables="detected") if detects else run.spec
    opened = reopen_resolver(run.corpus, spec, trust, progress, device)
    result = _measure(run.corpus, opened, preprocessing, run.settings, progress)
    return replace(result, detector_stands_in=spec != run.spec)


def _require_gold(corpus: StoredCorpus) -> None:
    if not corpus.has_gold:
        raise SucreError(f"corpus '{corpus.name}' has no gold markables to measure against")


def _testbed_of_files(
    corpus: StoredCorpus,
    response: Path,
    options: TestbedOptions,
    settings: Settings,
    progress: Progress,
) -> Testbed:
    fetcher = Fetcher(corpus.connection, UNSCORED_COLUMNS)
    keys = [fetcher.document(each) for each in progress.track(corpus.annotated_ids(), "Reading")]

    def read(path: Path) -> list[tuple[Document, Document]]:
        responses = read_documents([path], replace(options.reading, response=True), progress.note)
        return [
            (key, with_response_heads(key, each)) for key, each in pair_documents(keys, responses)
        ]

    pairs, on_gold = read(response), read(options.gold_response) if options.gold_response else None
    if on_gold and (name := with_extra_markables(on_gold)):
        raise SucreError(
            f"{options.gold_response}: document '{name}' has markables that the key lacks, but "
            "--gold-response is for the system's output on the gold markables"
        )
    return measure_responses(pairs, on_gold, settings)


def _has_gold_syntax(corpus: StoredCorpus) -> bool:
    return SyntaxSource.of(corpus.annotation) is not SyntaxSource.SPACY and corpus.has_syntax


def _measure(
    corpus: StoredCorpus,
    opened: OpenedResolver,
    preprocessing: Preprocessing,
    settings: Settings,
    progress: Progress,
) -> Testbed:
    resolver, notes = opened.resolver, {}
    settings = replace(settings, mode=resolver.candidates.mode)
    if not (preprocessing.gold_corpus or (preprocessing.pipeline and _has_gold_syntax(corpus))):
        notes["preprocessing"] = (
            "the corpus's own syntax was used; --pipeline puts a parser in its place"
            if _has_gold_syntax(corpus)
            else "it needs the same documents with gold syntax, as --gold-corpus"
        )
    if not resolver.detector:
        notes |= dict.fromkeys(("detection", "heads"), "the chain ran on gold markables")
    if preprocessing.gold_corpus:  # an empty column would pass for a difference in preprocessing
        own = [each for each in columns_read(resolver.trees()) if is_users(*each)]
        note_empty_columns(find_corpus(corpus.connection, preprocessing.gold_corpus), own, progress)
    versions = _versions(corpus, opened.fetcher(corpus.connection), preprocessing)
    counts = [
        Oracles(resolver, given, gold, settings).count()
        for given, gold in progress.track(
            versions, "Testing the stages", len(corpus.annotated_ids())
        )
    ]
    return summarise(counts, settings, notes)


def _versions(
    corpus: StoredCorpus, fetcher: Fetcher, preprocessing: Preprocessing
) -> Iterator[tuple[Document, Document | None]]:
    """Each document as the resolver gets it, and with gold syntax if that is another version."""
    documents = map(fetcher.document, corpus.annotated_ids())
    if preprocessing.pipeline:
        options = AnnotateOptions(preprocessing.pipeline, wordnet=corpus.has_wordnet)
        annotators, is_gold = annotators_for(options, corpus.language), _has_gold_syntax(corpus)
        for each in documents:
            yield annotate_document(annotators, deepcopy(each)), each if is_gold else None
    elif preprocessing.gold_corpus:
        other = find_corpus(corpus.connection, preprocessing.gold_corpus)
        if not _has_gold_syntax(other):
            raise SucreError(f"corpus '{other.name}' has no gold syntax, so it is no --gold-corpus")
        if other.has_wordnet != corpus.has_wordnet:
            raise SucreError(
                f"only one of '{corpus.name}' and '{other.name}' has WordNet, which would pass "
                "for a difference in preprocessing; run `sucre annotate --wordnet` on both"
            )
        yield from ((each, _gold_version(each, other, fetcher)) for each in documents)
    else:
        yield from ((each, None) for each in documents)


def _gold_version(document: Document, corpus: StoredCorpus, fetcher: Fetcher) -> Document:
    try:
        gold = fetcher.document(corpus.document_ids(document.name)[0])
        return pair_documents([document], [gold])[0][1]
    except SucreError as error:
        raise SucreError(f"the gold corpus '{corpus.name}' is of other texts: {error}") from None
