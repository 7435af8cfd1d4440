"""A trained model: everything that decoding needs, in one file."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from sucre.corpus.annotation import SyntaxSource
from sucre.corpus.choices import Markables, Mode, Sampling
from sucre.corpus.columns import Column, UserColumns
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.detection.learned.detector import LearnedDetector
from sucre.fdl.compiler import compile_text
from sucre.fdl.program import Program
from sucre.learning.registry import find_scorer
from sucre.learning.scorer import LinkScorer
from sucre.preprocess.words.lexicon import language_code
from sucre.resolver.archive import ModelBytes, digest, read_archive, write_archive
from sucre.resolver.schemes import answering_in
from sucre.resources import MODELS


@dataclass
class ModelDescription:
    """How a model was trained, and so how it decodes. The field names are keys in its file."""

    classifier: str
    mode: Mode
    window: int
    markables: Markables
    singletons: bool
    language: str | None
    annotation: str
    """Where the training corpus's tags and syntax came from."""
    resources: list[str]
    """The corpus's other annotation that the features read, such as `wordnet`."""
    seed: int
    encoder: str | None = None
    """The Hugging Face model whose word vectors it reads."""
    threshold: float = 0.5
    singleton_threshold: float = 0.5
    """The least confidence at which a detected singleton stays in the response."""
    held_out_f1: float | None = None
    scheme: str | None = None
    """The annotation scheme that it answers in. Older models do not say."""
    corpora: list[dict[str, Any]] = field(default_factory=list)
    """The name, language, annotation, weight, `unjudged` and scheme of each training corpus."""
    tuned_on: str | None = None
    """The corpus that set the thresholds, if it was not trained on."""
    adapted: bool = False
    characters: bool = False
    """Whether it settles names and speakers by default. The English ones do, without saying so."""
    zeros: list[str] = field(default_factory=list)
    """The codes of the languages in which its corpora had zeros. "" is an unnamed one."""

    @property
    def _followed(self) -> list[dict[str, Any]]:
        """The corpora whose annotation it follows. Adapting ties it to the last."""
        return self.corpora[-1:] if self.adapted else self.corpora

    @property
    def schemes(self) -> list[str]:
        """Those that it could answer in."""
        return list(dict.fromkeys(each["scheme"] for each in self._followed))

    @property
    def partly_marked_zeros(self) -> list[str]:
        """Those of `zeros` in which every corpus marks only some entities."""
        whole = {
            language_code(c["language"]) for c in self._followed if c["unjudged"] != "entities"
        }
        return [code for code in self.zeros if code not in whole]

    def expects_zeros(self, language: str | None) -> bool:
        """Whether it learned from zeros in this language, or in the only one that it knows."""
        code = language_code(language)
        is_one_language = len({each["language"] for each in self.corpora}) < 2
        return code in self.zeros or bool(self.zeros and is_one_language)

    def mismatches(self, annotation: str, language: str | None) -> list[str]:
        """Warnings of how a text with this annotation and language differs from the training's."""
        notes = []
        given = [self.language, *(each["language"] for each in self.corpora)]
        languages = sorted({language_code(each) for each in given if each})
        annotations = {self.annotation, *(each["annotation"] for each in self.corpora)}
        is_known = annotation in annotations
        if len(languages) > 1 and SyntaxSource.of(annotation) is SyntaxSource.SPACY:
            # It has learned spaCy's kind of parse, and no one pipeline serves all its languages.
            is_known = SyntaxSource.SPACY in map(SyntaxSource.of, annotations)
        if not is_known:
            trained = sorted(annotations) if len(languages) > 1 else [self.annotation]
            notes.append(
                f"The model was trained on {', '.join(map(repr, trained))} annotation, but this "
                f"text has '{annotation}'. Their tags and labels differ, which costs accuracy; "
                "annotate both alike, or retrain."
            )
        if language and self.language and language_code(language) not in languages:
            trained = languages if len(languages) > 1 else [self.language]
            notes.append(
                f"The model was trained on {', '.join(map(repr, trained))}, but this text is "
                f"'{language}'."
            )
        return notes


def fingerprint(document: Document) -> str:
    """A digest of its characters, so that it is known under any name and tokenization."""
    return sha256("".join(document.words["string"]).encode()).hexdigest()[:16]


@dataclass
class TrainingRecord:
    """What it takes to train the model again, and to tell which documents it has not seen."""

    fingerprints: list[str]
    sampling: Sampling
    parameters: dict[str, Any]
    """Those that are plain numbers and strings."""


@dataclass
class Model:
    description: ModelDescription
    user_columns: UserColumns
    """Those of the training database, which fix what the slots f10, f11… mean."""
    program: Program
    scorer: LinkScorer
    detector: LearnedDetector | None = None
    training: TrainingRecord | None = None
    """Older models have none."""

    def has_seen(self, document: Document) -> bool | None:
        """Whether it was trained on the document, or None if it does not say."""
        return fingerprint(document) in self.training.fingerprints if self.training else None

    def answering_in(self, scheme: str, trust: Collection[str]) -> "Model":
        """The same model in another of the schemes that it was trained on."""
        state = self._state()
        for part in filter(None, (state, state["detector"])):
            part["features"] = answering_in(scheme, part["features"])
        state["description"]["scheme"] = scheme
        return _from_state(state, trust)

    def write(self, out: IO[bytes]) -> None:
        write_archive(self._state(), out)

    def _state(self) -> dict[str, Any]:
        return {
            "description": asdict(self.description),
            "user_columns": self.user_columns,
            "features": self.program.text,
            "linker": self.scorer.state(),
            "detector": self.detector and self.detector.state(),
            "training": self.training and asdict(self.training),
        }


def read_model(path: Path | ModelBytes, trust: Collection[str] = ()) -> Model:
    """It imports only the packages in `trust`, whatever the file names."""
    state = read_archive(path)
    try:
        if "characters" not in state["description"] and _is_shipped(path):
            state["description"]["characters"] = True
        return _from_state(state, trust)
    except SucreError as error:
        raise SucreError(f"cannot use {path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError):
        raise SucreError(f"{path} is not a SUCRE model, or is damaged") from None


def _is_shipped(file: Path | ModelBytes) -> bool:
    """A copy counts, such as the one in a saved spaCy pipeline."""
    if file in MODELS.values():
        return True
    size = len(file.data) if isinstance(file, ModelBytes) else file.stat().st_size
    return any(p.stat().st_size == size and digest(p) == digest(file) for p in MODELS.values())


def _from_state(state: dict[str, Any], trust: Collection[str]) -> Model:
    description = ModelDescription(**state["description"])
    user_columns = {
        level: tuple(Column(name, kind) for name, kind, _ in columns)
        for level, columns in state["user_columns"].items()
    }
    program = compile_text(state["features"], user_columns, "its features", trust)
    name, detector = description.classifier, state["detector"]
    scorer = find_scorer(name).load(name, state["linker"], program.at("link"), trust)
    detector = detector and LearnedDetector.from_state(detector, user_columns, trust)
    training = TrainingRecord(**state["training"]) if state.get("training") else None
    return Model(description, user_columns, program, scorer, detector, training)
