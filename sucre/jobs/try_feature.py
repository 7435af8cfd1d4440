"""`sucre try`: one expression, held against a run's links without retraining."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sucre.analysis.discovery.judged_links import JudgedLinks
from sucre.analysis.discovery.profile import FeatureProfile, profile_feature
from sucre.corpus.choices import WINDOW
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.fetch import Fetcher
from sucre.fdl.compiler import compile_after, compile_file
from sucre.fdl.program import Feature, Program
from sucre.jobs.inputs.columns import review_program, unread_columns
from sucre.jobs.inputs.resolver import OpenedResolver, reopen_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.learning.candidates import Candidates
from sucre.resolver.columns import DEFINE_INSTEAD, gold_only_columns, listed

MARKABLES = 8_000
"""Of a larger run, a sample of documents with about this many is taken."""


@dataclass(frozen=True)
class TryOptions:
    features: str | Path | None = None
    """A file whose names the expression may use, besides those of the run's own features."""
    documents: int | None = None
    examples: int = 2
    trust: Collection[str] = ()
    device: str | None = None

    def __post_init__(self) -> None:
        if self.examples < 0:
            raise SucreError("the number of examples cannot be negative")


def try_feature(
    run: StoredRun, expression: str, options: TryOptions, progress: Progress
) -> FeatureProfile:
    run.require_gold("try a feature against")
    opened = _reopen(run, options, progress)
    feature = _compile(
        run, expression, opened.program if opened else Program(""), options, progress
    )
    resolver, model = (opened.resolver, opened.model) if opened else (None, None)
    trees = [feature.tree, *(resolver.trees() if resolver else ())]
    make_fetcher = partial(opened.fetcher if opened else Fetcher, without=unread_columns(trees))
    fetcher = make_fetcher(run.corpus.connection)
    in_window = Candidates(run.spec.window or WINDOW, (), run.settings.mode)
    documents = []
    for each in progress.track(run.sample(options.documents, MARKABLES, progress), "Reading"):
        decisions = run.decisions(each, fetcher)
        if resolver:
            scored, candidates = resolver.link(decisions.document).scored, resolver.candidates
        else:
            scored, candidates = run.links(decisions.document), in_window
        documents.append(JudgedLinks.of(decisions, scored, candidates))
    if seen := model and sum(model.has_seen(each.document) is True for each in documents):
        progress.note(
            f"The model was trained on {seen:,} of these documents. It makes fewer errors there "
            "than on new text, so a run on other documents tells more."
        )
    return profile_feature(feature, documents, options.examples)


def _reopen(run: StoredRun, options: TryOptions, progress: Progress) -> OpenedResolver | None:
    try:
        return reopen_resolver(run.corpus, run.spec, options.trust, progress, options.device)
    except (SucreError, OSError) as error:
        progress.note(
            "Only the scores of the stored links are known, so a feature that the run already "
            f"uses may seem to help: {error}"
        )
        return None


def _compile(
    run: StoredRun, expression: str, known: Program, options: TryOptions, progress: Progress
) -> Feature:
    columns = run.corpus.user_columns
    if options.features is not None:
        defined = compile_file(options.features, columns).definitions
        more = {name: each for name, each in defined.items() if not each.source.is_prelude}
        known = replace(known, definitions=known.definitions | more)
    program = compile_after(known, expression, columns, "expression")
    if not program.at("link"):
        raise SucreError("give the expression of a link feature, such as 'm1h.lemma == m2h.lemma'")
    feature = program.at("link")[-1]
    review_program(run.corpus, program, [feature.tree], progress)
    if run.spec.markables != "gold" and (lacking := gold_only_columns([feature.tree])):
        raise SucreError(
            f"only gold markables have {listed(lacking)}, and run '{run.name}' detected its own; "
            f"{DEFINE_INSTEAD}"
        )
    return feature
