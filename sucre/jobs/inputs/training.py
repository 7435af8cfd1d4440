"""Reading the corpora to train on."""

import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted
from sucre.corpus.pool import ONE_CORE, Pool
from sucre.corpus.progress import Progress
from sucre.corpus.supervision import Supervision
from sucre.db.corpora import StoredCorpus
from sucre.db.fetch import Fetcher
from sucre.db.runs import all_runs
from sucre.fdl.program import Program
from sucre.fdl.tree import Node
from sucre.jobs.inputs.columns import (
    fetcher_for,
    require_user_columns,
    resources_read,
    review_program,
)
from sucre.jobs.inputs.vectors import annotate_hint, fetcher_for_model
from sucre.learning.candidates import has_gold_links
from sucre.preprocess.words.lexicon import language_code
from sucre.resolver.adaptation import in_nearest_scheme
from sucre.resolver.columns import DEFINE_INSTEAD, gold_only_columns, listed
from sucre.resolver.model import ModelDescription, read_model
from sucre.resolver.training import TrainingInput, TrainOptions, affordable_jobs, sample_documents
from sucre.resources import find_model

_WORDS_WITH_A_MARKABLE = 200
"""A fully annotated document of this length has one."""
_FEW_SINGLETONS = 0.25
"""In a corpus that marks singletons, they are over half of the entities."""


class Mixture(NamedTuple):
    corpora: Sequence[StoredCorpus]
    tuning: StoredCorpus
    """One of them, or a corpus that only sets the thresholds."""
    weights: Mapping[str, float]
    tuning_was_named: bool = False

    @classmethod
    def of(cls, corpus: StoredCorpus) -> "Mixture":
        return cls([corpus], corpus, {})

    @property
    def lead(self) -> StoredCorpus:
        """The training corpus whose scheme, language and annotation the model takes as its own."""
        alike = [each for each in self.corpora if each.scheme == self.tuning.scheme]
        return self.tuning if self.tuning in alike else (alike or self.corpora)[0]

    @property
    def every(self) -> list[StoredCorpus]:
        return list(dict.fromkeys([*self.corpora, self.tuning]))

    @property
    def only_tuned_on(self) -> str | None:
        return None if self.tuning in self.corpora else self.tuning.name

    @property
    def is_multilingual(self) -> bool:
        return len({language_code(each.language) for each in self.corpora} - {""}) > 1

    @property
    def default_features(self) -> list[str]:
        """The names of the feature files that would suit it, the best first."""
        if self.is_multilingual:
            return ["multilingual"]
        has_zeros = any(corpus.has_zeros for corpus in self.corpora)
        return [language_code(self.lead.language), "pro-drop" if has_zeros else "universal"]

    def supervision(self, corpus: StoredCorpus, document: str) -> Supervision:
        origin = document.partition("#")[0] if len(self.corpora) > 1 else None
        scheme = " ".join(corpus.scheme.split())
        return Supervision(self.weights.get(corpus.name, 1.0), corpus.unjudged, scheme, origin)

    def credits(self) -> list[dict[str, object]]:
        """For `ModelDescription.corpora`."""
        return [
            {"name": each.name, "language": each.language, "annotation": each.annotation}
            | {k: v for k, v in self.supervision(each, "")._asdict().items() if k != "origin"}
            for each in self.corpora
        ]


def read_training_inputs(
    mixture: Mixture,
    programs: Sequence[Program],
    options: TrainOptions,
    progress: Progress,
    pool: Pool = ONE_CORE,
) -> list[TrainingInput]:
    """One for each program of link features, all with the same documents."""
    lead = mixture.lead
    reviewed = [(program, program.trees()) for program in programs]
    detector = None
    if options.markables == "detected":
        detector = options.detector_programs(mixture.default_features, lead.user_columns)
        reviewed += [(each, [feature.tree for feature in each.at("markable")]) for each in detector]
    for corpus in mixture.corpora:
        for program, own in reviewed:
            review_program(corpus, program, own, progress)
    trees = [tree for _, own in reviewed for tree in own]
    if detector and (lacking := gold_only_columns(trees)):
        raise SucreError(
            f"the features read {listed(lacking)}, which only gold markables have; "
            f"train with --markables gold, or {DEFINE_INSTEAD}"
        )
    description = ModelDescription(
        classifier=options.classifier,
        mode=options.links.mode,
        window=options.links.window,
        markables=options.markables,
        singletons=options.singletons,
        language=lead.language,
        annotation=lead.annotation,
        resources=resources_read(lead, trees),
        seed=options.seed,
        encoder=_encoder(mixture) if options.vectors and options.scorer.reads_vectors else None,
        scheme=mixture.supervision(lead, "").scheme,
        corpora=mixture.credits(),
        tuned_on=mixture.only_tuned_on,
        characters=bool(options.characters),
    )
    if description.encoder:
        progress.note(f"Training with the corpus's vectors from {description.encoder}.")
    fetcher = fetcher_for(trees, bool(description.encoder))(lead.connection)
    largest = max(programs, key=lambda program: len(program.at("link")))
    keys, tuned, unseen = _read(mixture, lambda _: fetcher, largest, options, progress, pool)
    given = TrainingInput(keys, description, lead.user_columns, largest, detector)
    return [given._replace(program=each, tuned=tuned, tuning_keys=unseen) for each in programs]


def read_adaptation_input(
    mixture: Mixture,
    name: str,
    options: TrainOptions,
    trust: Collection[str],
    progress: Progress,
    pool: Pool = ONE_CORE,
    device: str | None = None,
) -> TrainingInput:
    """The documents as the model `name` reads them. It keeps its features and its encoder."""
    path, lead = find_model(name), mixture.lead
    base = read_model(path, trust)
    base.scorer.check_adaptable()
    if options.markables == "detected" and not base.detector:
        raise SucreError(f"{name} has no learned detector to adapt; leave out --markables detected")
    trees: list[Node] = [*base.program.trees(), *(base.detector.trees() if base.detector else ())]
    fetchers = {}
    for corpus in mixture.every:
        require_user_columns(corpus, trees)
        for note in base.description.mismatches(corpus.annotation, corpus.language):
            progress.note(note)
        fetcher = fetcher_for_model(corpus, base, path, trees, trust, progress, device)
        fetchers[corpus] = fetcher(corpus.connection)
    options = replace(options, links=replace(options.links, mode=base.description.mode))
    keys, tuned, unseen = _read(
        mixture, fetchers.__getitem__, base.program, options, progress, pool
    )
    base = in_nearest_scheme(base, keys, trust, progress)
    description = replace(
        base.description,
        markables=options.markables,
        singletons=options.singletons,
        language=lead.language or base.description.language,
        annotation=lead.annotation,
        seed=options.seed,
        held_out_f1=None,
        scheme=mixture.supervision(lead, "").scheme,
        corpora=[*base.description.corpora, *mixture.credits()],
        tuned_on=mixture.only_tuned_on,
        adapted=True,
        characters=base.description.characters
        if options.characters is None
        else options.characters,
    )
    programs = options.detector_programs(["universal"], base.user_columns)
    detector = programs if base.detector else None
    given = TrainingInput(keys, description, base.user_columns, base.program, detector)
    return given._replace(tuned=tuned, tuning_keys=unseen, base=base)


def _encoder(mixture: Mixture) -> str | None:
    encoder = next(filter(None, (corpus.encoder for corpus in mixture.corpora)), None)
    for corpus in mixture.every:
        if encoder and corpus.encoder != encoder:
            raise SucreError(
                f"corpus '{corpus.name}' lacks the vectors from {encoder} that another has; add "
                f"them with {annotate_hint(corpus, encoder)}, or pass --no-vectors"
            )
    return encoder


def _read(
    mixture: Mixture,
    fetcher_of: Callable[[StoredCorpus], Fetcher],
    program: Program,
    options: TrainOptions,
    progress: Progress,
    pool: Pool,
) -> tuple[list[Document], set[int] | None, list[Document]]:
    """`TrainingInput`'s `keys`, `tuned` and `tuning_keys`."""

    def fetch(corpus: StoredCorpus, document_id: int) -> Document:
        document = fetcher_of(corpus).document(document_id)
        return replace(document, supervision=mixture.supervision(corpus, document.name))

    by_corpus = {corpus: _annotated_sizes(corpus, progress) for corpus in mixture.corpora}
    owners = {size[0]: corpus for corpus, sizes in by_corpus.items() for size in sizes}
    if empty := [corpus.name for corpus, own in by_corpus.items() if not own]:
        raise SucreError(f"corpus '{empty[0]}' has no documents, so there is nothing to learn")
    first = fetch(mixture.lead, by_corpus[mixture.lead][0][0]).words
    width = first["vector"].shape[1] if "vector" in first else 0
    sizes = [size for own in by_corpus.values() for size in own]
    ids = sample_documents(sizes, program, width, options, progress)
    jobs = affordable_jobs(pool.size, sizes, program, width, options, progress)
    pool.launch(jobs, TrainingInput.__module__)  # the workers start up while the corpus is read
    keys = [fetch(owners[each], each) for each in progress.track(ids, "Reading")]
    rows = {c: [row for row, each in enumerate(ids) if owners[each] is c] for c in mixture.corpora}
    for corpus, own in rows.items():
        if own:
            _check_links([keys[row] for row in own], corpus, options.links.mode)
        if corpus.has_zeros and not corpus.has_attached_zeros:
            progress.note(
                f"The zeros of corpus '{corpus.name}' have no syntax, which costs accuracy, and "
                "cannot be restored. If its files give their DEPS, load them again with --replace."
            )
    tuning = mixture.tuning
    if tuning in rows:
        _note_singletons([keys[row] for row in rows[tuning]], options, progress)
        on_all = len(rows) == 1 or (mixture.is_multilingual and not mixture.tuning_was_named)
        return keys, None if on_all else set(rows[tuning]), []
    unseen = [fetch(tuning, each) for each in progress.track(tuning.annotated_ids(), "Reading")]
    _check_links(unseen, tuning, options.links.mode)
    _note_singletons(unseen, options, progress)
    return keys, set(), unseen


def _annotated_sizes(corpus: StoredCorpus, progress: Progress) -> list[tuple[int, int, int]]:
    """A document that awaits its gold would teach a detector that nothing is a markable."""
    sizes = [each for each in corpus.document_sizes() if each[0] not in corpus.unannotated]
    if corpus.unannotated:
        progress.note(
            f"Of corpus '{corpus.name}', this takes the {counted(len(sizes), 'document')} with "
            f"gold, and leaves out {len(corpus.unannotated):,} without."
        )
    bare = sum(words >= _WORDS_WITH_A_MARKABLE and not markables for _, words, markables in sizes)
    if bare and corpus.has_gold and not corpus.unjudged:
        progress.note(
            f"Corpus '{corpus.name}' has {counted(bare, 'long document')} with no markables. A "
            "detector would learn that such text has none, so load only what is annotated."
        )
    return sizes


def _check_links(keys: Sequence[Document], corpus: StoredCorpus, mode: str) -> None:
    if not any(has_gold_links(key, mode) for key in keys):
        kind = "" if mode == "full" else f" for --mode {mode}"
        raise SucreError(
            f"corpus '{corpus.name}' has no gold links{kind}: no two markables share an entity, "
            f"so there is nothing to learn{_accept_hint(corpus)}"
        )


def _accept_hint(corpus: StoredCorpus) -> str:
    runs = all_runs(corpus.connection).values()
    own = [each.name for each in runs if each.corpus_id == corpus.id and each.annotator]
    return f"; make gold with `sucre accept --run {shlex.quote(own[0])}`" if own else ""


def _note_singletons(keys: Sequence[Document], options: TrainOptions, progress: Progress) -> None:
    if not keys or keys[0].supervision.unjudged:
        return
    singletons = np.mean(np.concatenate([np.bincount(key.entity_numbers()) for key in keys]) == 1)
    if options.singletons and singletons < _FEW_SINGLETONS:
        progress.note(
            f"Only {singletons:.0%} of this corpus's entities are singletons. If "
            "its scheme leaves them unmarked, train with --no-singletons."
        )
