"""`sucre train`: from corpora, and perhaps a model to start from, to a model file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

import sqlalchemy as sa

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.pool import Pool
from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.execution.workers import ONE_PROCESS, Workers
from sucre.fdl.compiler import feature_files
from sucre.formats.output import binary_output, check_writable, refuse_inputs
from sucre.jobs.inputs.training import Mixture, read_adaptation_input, read_training_inputs
from sucre.resolver.model import Model
from sucre.resolver.training import TrainingInput, TrainOptions, train_model
from sucre.resources import find_model

_LEAST_WEIGHT, _GREATEST_WEIGHT = 0.001, 1000


@dataclass(frozen=True)
class TrainingSources:
    """What to learn from, by name."""

    corpora: Sequence[str]
    weights: Mapping[str, float] = field(default_factory=dict)
    tune_on: str | None = None
    base: str | None = None
    """The model to adapt."""
    trust: Collection[str] = ()
    device: str | None = None

    def __post_init__(self) -> None:
        if not self.corpora:
            raise SucreError("name a corpus to train on")
        for name, weight in self.weights.items():
            if name not in self.corpora:
                hint = suggest(name, self.corpora, "Corpora")
                raise SucreError(f"--weight names '{name}', which is not trained on; {hint}")
            if not isinstance(weight, Real) or not _LEAST_WEIGHT <= weight <= _GREATEST_WEIGHT:
                raise SucreError(
                    f"the weight of '{name}' must be a number from {_LEAST_WEIGHT} to "
                    f"{_GREATEST_WEIGHT:,}, not {weight!r}"
                )

    def mixture(self, connection: sa.Connection) -> Mixture:
        corpora = {name: find_corpus(connection, name) for name in self.corpora}
        name = self.corpora[0] if self.tune_on is None else self.tune_on
        weights = {name: float(weight) for name, weight in self.weights.items()}
        tuning = corpora.get(name) or find_corpus(connection, name)
        return Mixture([*corpora.values()], tuning, weights, self.tune_on is not None)


def train(
    database: Database,
    sources: TrainingSources,
    out: Path,
    options: TrainOptions,
    progress: Progress,
    workers: Workers = ONE_PROCESS,
) -> Model:
    check_writable(out)
    for name in filter(None, (options.features, options.detector_features, options.zero_features)):
        refuse_inputs(out, feature_files(name))
    if sources.base is not None:
        options.check_adapting()
        refuse_inputs(out, [find_model(sources.base)])
    with workers.pool() as pool:
        with database.read() as connection:
            given = _read(sources.mixture(connection), sources, options, progress, pool)
        model = train_model(given, options, progress, pool)
    with binary_output(out) as stream:
        model.write(stream)
    return model


def _read(
    mixture: Mixture,
    sources: TrainingSources,
    options: TrainOptions,
    progress: Progress,
    pool: Pool,
) -> TrainingInput:
    if sources.base is not None:
        return read_adaptation_input(
            mixture, sources.base, options, sources.trust, progress, pool, sources.device
        )
    program = options.link_program(mixture.default_features, mixture.lead.user_columns)
    (given,) = read_training_inputs(mixture, [program], options, progress, pool)
    return given._replace(notes_unvarying=True)
