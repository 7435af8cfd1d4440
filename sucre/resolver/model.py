"""A trained model: everything that decoding needs, in one file."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError
from sucre.detection.learned.detector import Detector
from sucre.fdl.compiler import compile_text
from sucre.fdl.program import Program
from sucre.fdl.trust import only_trusting
from sucre.learning.scorer import Linker
from sucre.resolver.archive import read_archive, write_archive


@dataclass
class Description:
    """How a model was trained, and so how it decodes."""

    classifier: str
    mode: str
    window: int
    markables: str
    singletons: bool
    language: str | None
    annotation: str
    """Where the training corpus's tags and syntax came from."""
    resources: list[str]
    """What else was applied to it that the features read, such as `wordnet`."""
    seed: int
    encoder: str | None = None
    """Whose word vectors it reads."""
    threshold: float = 0.5
    singleton_threshold: float = 0.5
    """The least confidence at which a detected markable with no mate stays in the response."""
    held_out_f1: float | None = None


@dataclass
class Model:
    description: Description
    user_columns: dict[str, tuple[Column, ...]]
    """Those of the training database, which fix what the slots f10, f11… mean."""
    program: Program
    linker: Linker
    detector: Detector | None = None

    def write(self, out: IO[bytes]) -> None:
        state = {
            "description": asdict(self.description),
            "user_columns": self.user_columns,
            "features": self.program.text,
            "linker": self.linker.state(),
            "detector": self.detector and self.detector.state(),
        }
        write_archive(state, out)


def read_model(path: Path, trust: Collection[str] = ()) -> Model:
    state = read_archive(path)
    try:
        description = Description(**state["description"])
        user_columns = {
            level: tuple(Column(name, kind) for name, kind, _ in columns)
            for level, columns in state["user_columns"].items()
        }
        with only_trusting(trust):
            program = compile_text(state["features"], user_columns, "its features")
            linker = _linker(description.classifier, state["linker"], program, trust)
            detector = state["detector"] and Detector.from_state(state["detector"], user_columns)
    except SucreError as error:
        raise SucreError(f"cannot use {path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError):
        raise SucreError(f"{path} is not a SUCRE model, or is damaged") from None
    return Model(description, user_columns, program, linker, detector)


def _linker(name: str, state: dict[str, Any], program: Program, trust: Collection[str]) -> Linker:
    if name == "ranker":
        from sucre.learning.ranker.scorer import Ranker

        return Ranker.from_state(state, program.at("link"))
    from sucre.learning.pairwise.scorer import Pairwise

    return Pairwise.from_state(name, state, program.at("link"), trust)
