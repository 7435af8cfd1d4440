"""Choosing where adaptation starts: in which of its schemes a model suits the new documents."""

from collections.abc import Collection, Sequence

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.evaluation import scoring
from sucre.resolver.building import build_resolver
from sucre.resolver.model import Model
from sucre.resolver.spec import ResolverSpec

_MAX_DOCUMENTS = 20


def in_nearest_scheme(
    base: Model, keys: Sequence[Document], trust: Collection[str], progress: Progress
) -> Model:
    """The model, answering in the scheme that links these documents' gold markables best."""
    schemes = base.description.schemes
    if len(schemes) < 2:
        return base

    def f1(model: Model) -> float:
        resolver, _ = build_resolver(ResolverSpec(markables="gold", characters=False), model)
        settings = scoring.Settings("exact", False, base.description.mode)
        counts = (scoring.count(k, resolver(k).response(), settings) for k in keys[:_MAX_DOCUMENTS])
        return scoring.conll_f1(sum(counts, scoring.no_counts()))

    models = {scheme: base.answering_in(scheme, trust) for scheme in schemes}
    nearest = max(schemes, key=lambda scheme: f1(models[scheme]))
    progress.note(f"Of the model's schemes, '{nearest}' fits these documents best, and is adapted.")
    return models[nearest]
