"""Finds the features that never vary in a training set, and so teach a classifier nothing."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.fdl.program import Feature
from sucre.fdl.tree import Node
from sucre.fdl.vectorized.evaluator import Entities, Evaluator, Frame
from sucre.fdl.vectorized.values import is_missing
from sucre.learning.candidates import Candidates


def link_frames(documents: Iterable[Document], candidates: Candidates) -> Iterator[Frame]:
    """All the candidate links, under the gold entities."""
    for document in documents:
        evaluator, labels = Evaluator(document), document.entity_numbers()
        entities = Entities(labels, labels)
        yield from (evaluator.links(*links, entities) for links in candidates.blocks(evaluator))


def note_unvarying(
    what: str, features: Sequence[Feature], frames: Iterable[Frame], progress: Progress
) -> None:
    """A feature is computed only until it has varied, which most do in the first frame."""
    seen: dict[Feature, set[object]] = {feature: set() for feature in features}
    for frame in frames:
        for feature, values in seen.items():
            values |= _some_values(frame, feature.tree)
        seen = {feature: values for feature, values in seen.items() if _sameness(feature, values)}
        if not seen:
            return
    names: dict[str, list[str]] = {}
    for feature, values in seen.items():
        names.setdefault(_sameness(feature, values), []).append(feature.name)
    lines = "".join(f"\n  {kind}: {', '.join(each)}" for kind, each in sorted(names.items()))
    progress.note(f"These {what} never vary in the training documents:{lines}")


def _some_values(frame: Frame, tree: Node) -> set[object]:
    """The least and the greatest, and None if any is missing."""
    values = frame[tree]
    present = values[~is_missing(values)]
    ends = np.array([present.min(), present.max()]) if len(present) else present
    found = {*frame.evaluator.strings.to_python(ends, tree.type.kind)}
    return found | {None} if len(present) < len(values) else found


def _sameness(feature: Feature, values: set[object]) -> str:
    """Empty if the values vary. A condition that is only false or missing never held."""
    if values <= {None}:
        return "always missing"
    if feature.kind == "boolean":
        return "never true" if True not in values else "always true" if len(values) == 1 else ""
    return "always the same" if len(values) == 1 else ""
