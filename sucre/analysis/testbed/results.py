"""The test-bed's results, in percent. The *chain* is all the stages, from text to entities."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from sucre.evaluation.bootstrap import Difference, Estimate
from sucre.evaluation.metrics import Score
from sucre.evaluation.scoring import Settings

STAGES = {
    "preprocessing": "preprocessing",
    "zeros": "restoring zeros",
    "detection": "detection",
    "heads": "heads",
    "window": "candidate window",
    "links": "link scores",
}
"""The name and label of each stage, in the order of the chain. Few chains restore zeros."""


class Stage(NamedTuple):
    """The chain with one stage made perfect. A stage that was not measured has a note alone."""

    name: str
    conll: Estimate | None = None
    loss: Difference | None = None
    """What the stage costs: `conll` less the CoNLL F1 of the chain as it is."""
    note: str = ""

    @property
    def label(self) -> str:
        return STAGES[self.name]


@dataclass(frozen=True)
class Testbed:
    __test__ = False  # its name would make pytest collect it

    documents: int
    settings: Settings
    markables: str
    """What the chain ran on: `detected`, or `gold` where nothing could be detected."""
    conll: Estimate
    """CoNLL F1 of the chain as it is."""
    stages: tuple[Stage, ...]
    detection: dict[str, Score] = field(default_factory=dict)
    """By kind of matching: `exact`, `head` and `overlap`; and `zero`, for the key's zeros alone."""
    sr2: Estimate | None = None
    """The success rate on gold markables."""
    sr1: Estimate | None = None
    """The success rate on detected markables."""
    gap: Difference | None = None
    gold_conll: Estimate | None = None
    """CoNLL F1 on gold markables."""
    detector_stands_in: bool = False
    """Whether it is of a run that was given gold markables, and so used no detector."""

    @property
    def bottleneck(self) -> Stage | None:
        """The stage that loses most, if any loses at all."""
        losses = [(each.loss.value, each) for each in self.stages if each.loss]
        loss, stage = max(losses, key=lambda pair: pair[0], default=(0.0, None))
        return stage if loss > 0 else None

    def as_dict(self) -> dict[str, Any]:
        figures = ("sr2", "sr1", "gap", "gold_conll", "conll")
        return {
            "documents": self.documents,
            "settings": asdict(self.settings),
            "markables": self.markables,
            "detection": {kind: each._asdict() for kind, each in self.detection.items()},
            **{name: _plain(getattr(self, name)) for name in figures},
            "stages": {
                each.name: {
                    "conll": _plain(each.conll),
                    "loss": _plain(each.loss),
                    "note": each.note,
                }
                for each in self.stages
            },
            "bottleneck": self.bottleneck and self.bottleneck.name,
        }


def _plain(figure: Estimate | Difference | None) -> dict[str, Any] | None:
    return None if figure is None else figure._asdict()
