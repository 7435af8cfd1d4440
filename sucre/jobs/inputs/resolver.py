"""Opening the model and rules that a spec names, for one corpus."""

from collections.abc import Callable, Collection
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus
from sucre.db.fetch import Fetcher
from sucre.fdl.compiler import compile_file, with_admission
from sucre.fdl.program import Program
from sucre.fdl.tree import Node, columns_read
from sucre.jobs.inputs.columns import (
    fetcher_for,
    note_empty_columns,
    reads_wordnet,
    require_user_columns,
    resources_read,
    review_program,
)
from sucre.jobs.inputs.vectors import fetcher_for_model
from sucre.resolver.archive import digest
from sucre.resolver.building import CANNOT_RESTORE, build_resolver
from sucre.resolver.columns import (
    DEFINE_INSTEAD,
    SOURCE_COLUMNS,
    gold_only_columns,
    listed,
    missing_in_training,
)
from sucre.resolver.resolver import Resolver
from sucre.resolver.spec import ResolverSpec
from sucre.resources import MODELS, find_model, shipped_with_digest

if TYPE_CHECKING:
    from sucre.resolver.model import Model


class OpenedResolver(NamedTuple):
    resolver: Resolver
    spec: ResolverSpec
    """With every option filled in, and the files' full paths and digests: what a run stores."""
    fetcher: Callable[..., Fetcher]
    """Given a connection, fetches the columns that the resolver reads, or all but `without`."""
    model: "Model | None"
    program: Program
    """The model's features, or else the rules."""


def open_resolver(
    corpus: StoredCorpus,
    spec: ResolverSpec,
    trust: Collection[str],
    progress: Progress,
    of_stored_run: bool = False,
    device: str | None = None,
) -> OpenedResolver:
    rules, model = _read_rules(corpus, spec), None
    if spec.rules:
        file = Path(rules.name)
        name = str(file.resolve()) if file.is_file() else file.stem
        spec = replace(spec, rules=name, rules_digest=sha256(rules.text.encode()).hexdigest())
    if spec.model:
        from sucre.resolver.model import read_model  # rules alone need none of what it imports

        path = find_model(spec.model)
        model = read_model(path, trust)
        name = path.stem if path in MODELS.values() else str(path.resolve())
        spec = replace(spec, model=name, digest=digest(path))
    resolver, spec = build_resolver(spec, model, rules, corpus.has_gold, corpus.user_columns)
    if resolver.detector:
        _check_detected(resolver, model, of_stored_run, progress)
    _review_rules(corpus, rules, resolver, progress)
    if model and resolver.detector and not of_stored_run:
        _note_absent_zeros(corpus, model, spec, progress)
    trees = resolver.detector.trees() if resolver.detector else []
    if model:
        trees += model.program.trees()
        _check_model(corpus, model, trees, spec, progress)
    if spec.markables == "gold" and not corpus.has_gold:
        raise SucreError(f"corpus '{corpus.name}' has no gold markables; pass --markables detected")
    if spec.markables == "gold" and corpus.unannotated and not of_stored_run:
        progress.note(
            f"This resolves gold markables, and {len(corpus.unannotated):,} of the corpus's "
            "documents have none yet. `--markables detected` resolves those too."
        )
    trees += rules.trees()
    fetcher = (
        fetcher_for_model(corpus, model, path, trees, trust, progress, device, spec.quick_vectors)
        if model
        else fetcher_for(trees)
    )
    return OpenedResolver(resolver, spec, fetcher, model, model.program if model else rules)


def reopen_resolver(
    corpus: StoredCorpus,
    stored: ResolverSpec,
    trust: Collection[str],
    progress: Progress,
    device: str | None = None,
) -> OpenedResolver:
    """The resolver that made a run, if its files are still as they were."""
    if stored.scores or stored.annotated:
        raise SucreError("the run was not made by a model or rules")
    spec = stored
    if stored.model:  # a shipped one is found by its digest, wherever the package was installed
        spec = replace(stored, model=str(shipped_with_digest(stored.digest) or stored.model))
    opened = open_resolver(corpus, spec, trust, progress, of_stored_run=True, device=device)
    same_model = opened.spec.digest == stored.digest
    if not same_model or opened.spec.rules_digest != stored.rules_digest:
        changed = stored.rules if same_model else stored.model
        raise SucreError(f"{changed} has changed since the run was made; decode again")
    return opened


def _read_rules(corpus: StoredCorpus, spec: ResolverSpec) -> Program:
    program = compile_file(spec.rules, corpus.user_columns) if spec.rules else Program("")
    if spec.rules and not program.rules:
        raise SucreError(
            f"{program.name} holds no rules; for a file of features, use `sucre train`"
        )
    return with_admission(program, spec.admit, corpus.user_columns)


def _review_rules(
    corpus: StoredCorpus, rules: Program, resolver: Resolver, progress: Progress
) -> None:
    trees = resolver.trees()
    of_wordnet = [rule.name for rule in resolver.rules if reads_wordnet([rule.tree])]
    if of_wordnet and not corpus.has_wordnet:
        trees = [tree for tree in trees if not reads_wordnet([tree])]
        progress.note(
            f"Without WordNet, these rules are off: {', '.join(of_wordnet)}. "
            "`sucre annotate --wordnet` turns them on."
        )
    review_program(corpus, rules, trees, progress)


def _check_detected(
    resolver: Resolver, model: "Model | None", of_stored_run: bool, progress: Progress
) -> None:
    """Refuse to read what detected markables lack, unless a run or a model was made that way."""
    if not (lacking := gold_only_columns(resolver.trees())):
        return
    if not of_stored_run and not (model and lacking <= missing_in_training(model)):
        raise SucreError(
            f"only gold markables have {listed(lacking)}, and this would read it on detected ones; "
            f"pass --markables gold, or {DEFINE_INSTEAD}{' and train again' * bool(model)}"
        )
    progress.note(
        f"Only gold markables have {listed(lacking)}, so it is missing on the detected ones. "
        f"To have it there, {DEFINE_INSTEAD}."
    )


def _note_absent_zeros(
    corpus: StoredCorpus, model: "Model", spec: ResolverSpec, progress: Progress
) -> None:
    if not model.description.expects_zeros(corpus.language) or corpus.has_empty_nodes:
        return
    absent = f"The model learned from zeros, and corpus '{corpus.name}' has no empty nodes"
    if not (model.detector and model.detector.restorer):
        progress.note(f"{absent}. {CANNOT_RESTORE}")
    elif spec.detector != "learned" or spec.zeros == "given":
        progress.note(
            f"{absent}. With these options none is restored, so its chains will lack them."
        )
    else:
        progress.note(f"{absent}, so they are restored.")


def _check_model(
    corpus: StoredCorpus, model: "Model", trees: list[Node], spec: ResolverSpec, progress: Progress
) -> None:
    """Refuse a corpus that lacks what the model reads, and warn of what will cost accuracy."""
    require_user_columns(corpus, trees)
    note_empty_columns(corpus, columns_read(trees) & SOURCE_COLUMNS, progress)
    trained = model.description
    for note in trained.mismatches(corpus.annotation, corpus.language):
        progress.note(note)
    for name in trained.resources:
        if name not in resources_read(corpus, trees):
            progress.note(
                f"The model was trained with `sucre annotate --{name}`; this corpus lacks it."
            )
    if trained.mode not in ("full", spec.mode):
        progress.note(f"The model was trained for --mode {trained.mode} only.")
