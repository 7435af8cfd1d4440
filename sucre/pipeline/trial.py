"""The three things that the test-bed can measure, and which options go with each."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sucre.analysis.testbed.responses import testbed_of_files
from sucre.analysis.testbed.results import Testbed
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.evaluation.scoring import Settings
from sucre.formats.registry import ReadOptions
from sucre.jobs.testbed import Setup, testbed, testbed_of_run
from sucre.pipeline.options import DecodeOptions, DetectorName, Markables, Mode

_READING = ("gold_response", "format", "columns")
_DECODING = ("markables", "detector", "threshold", "window", "admit")


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A model or rules on a corpus, another system's response to it, or a stored run."""

    corpus: str | None = None
    model: Path | None = None
    rules: str | Path | None = None
    run: str | None = None
    response: Path | None = None
    gold_response: Path | None = None
    format: str | None = None
    columns: str | None = None
    markables: Markables | None = None
    detector: DetectorName | None = None
    convention: tuple[str, ...] = ()
    threshold: float | None = None
    mode: Mode | None = None
    window: int | None = None
    admit: str | None = None
    trust: tuple[str, ...] = ()
    setup: Setup = field(default_factory=Setup)

    def __post_init__(self) -> None:
        sources = [bool(self.model or self.rules), self.response is not None, self.run is not None]
        if sum(sources) != 1 or (self.corpus is None) == (self.run is None):
            raise SucreError("give --corpus with --model, --rules or --response; or else --run")
        if self.run is not None:
            _refuse("--run", self, *_READING, *_DECODING, "convention", "mode")
        elif self.response:
            _refuse("--response", self, *_DECODING, "convention")
            _refuse("--response", self.setup, "gold_corpus", "pipeline")
        else:
            _refuse("--model or --rules", self, *_READING)

    def measure(self, database: Database, progress: Progress) -> Testbed:
        corpus, setup = self.corpus, self.setup
        if corpus is None:
            return testbed_of_run(database, str(self.run), self.trust, progress, setup)
        if self.response:
            reading = ReadOptions(self.format, self.columns)
            settings = Settings(setup.match, setup.singletons, self.mode or "full")
            return testbed_of_files(
                database, corpus, self.response, self.gold_response, reading, settings, progress
            )
        decoding: dict[str, Any] = {name: getattr(self, name) for name in (*_DECODING, "mode")}
        options = DecodeOptions(
            self.model, self.rules, conventions=self.convention, trust=self.trust, **decoding
        )
        return testbed(database, corpus, options, setup, progress)


def _refuse(beside: str, options: object, *names: str) -> None:
    """An option that would have no effect is a mistake."""
    for name in names:
        if getattr(options, name) not in (None, ()):
            raise SucreError(f"--{name.replace('_', '-')} does not go with {beside}")
