"""From decoding options to a resolver, checked against the corpus before any work starts."""

import shlex
from dataclasses import dataclass, field
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db import corpora
from sucre.db.corpora import Corpus
from sucre.db.fetch import Fetcher
from sucre.db.schema import GOLD
from sucre.db.user_columns import find_user_columns
from sucre.fdl.compiler import compile_file, with_admission
from sucre.fdl.program import Program
from sucre.fdl.tree import Node
from sucre.learning.candidates import Candidates
from sucre.pipeline import programs
from sucre.pipeline.models import annotation_notes, detector_name, model_resolver, rule_detection
from sucre.pipeline.options import WINDOW, DecodeOptions
from sucre.resolver.resolver import Resolver, ScoresResolver, StagedResolver

AnyResolver = TypeVar("AnyResolver", bound=Resolver, covariant=True)

_THRESHOLD = 0.5


@dataclass(frozen=True)
class Plan(Generic[AnyResolver]):
    resolver: AnyResolver
    name: str
    """The model, rule or score file."""
    record: dict[str, Any]
    """What a run stores of it: enough to tell it from any other plan, and to make it again."""
    trees: list[Node] = field(default_factory=list)
    vectors: bool = False

    def fetcher(self, connection: sa.Connection) -> Fetcher:
        """Reads what the resolver needs of a document."""
        return Fetcher(connection, programs.unread_columns(self.trees), self.vectors)


def make_plan(
    connection: sa.Connection, corpus: Corpus, options: DecodeOptions, progress: Progress
) -> Plan[Resolver]:
    if options.scores:
        return _scores_plan(connection, corpus, options.scores, options)
    return staged_plan(connection, corpus, options, progress)


def staged_plan(
    connection: sa.Connection, corpus: Corpus, options: DecodeOptions, progress: Progress
) -> Plan[StagedResolver]:
    """For a model, rules, or both."""
    has_gold = bool(corpora.count_gold_markables(connection, corpus.id))
    rules = _rules(connection, corpus, options, progress)
    record: dict[str, Any] = {"model": None, "rules": None}
    if options.rules:
        own = Path(rules.name).is_file()
        record["rules"] = str(Path(rules.name).resolve()) if own else Path(rules.name).stem
        record["rules_sha256"] = sha256(rules.text.encode()).hexdigest()
    if options.model:
        resolver, source, trees, vectors = _with_model(
            connection, corpus, options.model, rules, options, progress
        )
        record |= {"model": str(options.model.resolve()), "sha256": _digest(options.model)}
    else:
        asked = options.detector or options.conventions or not has_gold
        detected = (options.markables or ("detected" if asked else GOLD)) != GOLD
        if options.detector == "learned":
            raise SucreError("a learned detector comes with a model; give --model too")
        candidates = Candidates(options.window or WINDOW, rules.admissions, options.mode or "full")
        threshold = _THRESHOLD if options.threshold is None else options.threshold
        detect = rule_detection(options) if detected else None
        resolver = StagedResolver(None, candidates, threshold, rules.rules, detect=detect)
        source = (options.detector or "rules") if detected else GOLD
        trees, vectors = [], False
    if source == GOLD and not has_gold:
        raise SucreError(f"corpus '{corpus.name}' has no gold markables; pass --markables detected")
    record |= {
        "source": source,
        "conventions": list(options.conventions),
        "threshold": resolver.threshold,
        "mode": resolver.candidates.mode,
        "window": resolver.candidates.window,
        "admit": options.admit,
        "prune": options.prune,
    }
    name = record["model"] or record["rules"]
    return Plan(resolver, name, record, [*trees, *rules.trees()], vectors)


def plan_of_run(
    connection: sa.Connection,
    corpus: Corpus,
    record: dict[str, Any],
    trust: tuple[str, ...],
    progress: Progress,
) -> Plan[StagedResolver]:
    """The plan that made a run, if its files are still as they were."""
    if not (record.get("model") or record.get("rules")):
        raise SucreError("the run was not made by a model or rules")
    source = record["source"]
    options = DecodeOptions(
        model=record["model"] and Path(record["model"]),
        markables="gold" if source == GOLD else "detected",
        detector=None if source in (GOLD, "rules") else source,
        conventions=tuple(record["conventions"]),
        trust=trust,
        **{
            name: record[name]
            for name in ("rules", "threshold", "mode", "window", "admit", "prune")
        },
    )
    plan = staged_plan(connection, corpus, options, progress)
    for digest, name in (("sha256", "model"), ("rules_sha256", "rules")):
        if plan.record.get(digest) != record.get(digest):
            raise SucreError(f"{record[name]} has changed since the run was made; decode again")
    return plan


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _rules(
    connection: sa.Connection, corpus: Corpus, options: DecodeOptions, progress: Progress
) -> Program:
    user_columns = find_user_columns(connection)
    program = compile_file(options.rules, user_columns) if options.rules else Program("")
    if options.rules and not program.rules:
        raise SucreError(
            f"{program.name} holds no rules; for a file of features, use `sucre train`"
        )
    if off := programs.rules_without_wordnet(connection, corpus, program):
        progress.note(
            f"Without WordNet, these rules are off: {', '.join(off)}. "
            "`sucre annotate --wordnet` turns them on."
        )
    return with_admission(program, options.admit, user_columns)


def _with_model(
    connection: sa.Connection,
    corpus: Corpus,
    path: Path,
    rules: Program,
    options: DecodeOptions,
    progress: Progress,
) -> tuple[StagedResolver, str, list[Node], bool]:
    from sucre.resolver.model import read_model

    model = read_model(path, options.trust)
    resolver, source = (
        model_resolver(model, options, rules.rules),
        detector_name(model, options) or GOLD,
    )
    trees = model.program.trees()
    if model.detector and source == "learned":
        trees += [feature.tree for feature in model.detector.encoder.features]
    programs.require_columns(connection, corpus, trees)
    encoder = model.description.encoder
    if encoder and encoder != programs.encoder_of(connection, corpus):
        raise SucreError(
            f"the model reads vectors from {encoder}, which corpus '{corpus.name}' lacks; "
            "add them with `sucre annotate "
            f"--corpus {shlex.quote(corpus.name)} --vectors {shlex.quote(encoder)}`"
        )
    annotation = corpora.annotations(connection, corpus.id)[0]
    for note in annotation_notes(
        model, annotation, corpus.language, programs.resources(connection, corpus, trees)
    ):
        progress.note(note)
    if model.description.mode not in ("full", resolver.candidates.mode):
        progress.note(f"The model was trained for --mode {model.description.mode} only.")
    return resolver, source, trees, bool(encoder)


def _scores_plan(
    connection: sa.Connection, corpus: Corpus, path: Path, options: DecodeOptions
) -> Plan[Resolver]:
    from sucre.jobs.import_features import read_link_scores

    if options.markables == "detected" or options.detector:
        raise SucreError("--scores names gold markables by id; leave out --markables detected")
    threshold = _THRESHOLD if options.threshold is None else options.threshold
    resolver = ScoresResolver(
        read_link_scores(connection, corpus, path), threshold, options.mode or "full"
    )
    record = {
        "source": GOLD,
        "threshold": threshold,
        "mode": resolver.mode,
        "sha256": _digest(path),
    }
    return Plan(resolver, str(path.resolve()), record)
