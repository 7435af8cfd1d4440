"""`sucre train`: from a corpus to a model file."""

from pathlib import Path

from sucre.corpus.progress import Progress
from sucre.db.corpora import find_corpus
from sucre.db.database import Database
from sucre.fdl.compiler import feature_files
from sucre.formats.output import binary_output, check_writable, refuse_inputs
from sucre.jobs.inputs.training import read_training_inputs
from sucre.resolver.model import Model
from sucre.resolver.training import TrainOptions, train_model


def train(
    database: Database, corpus: str, out: Path, options: TrainOptions, progress: Progress
) -> Model:
    check_writable(out)
    for name in filter(None, (options.features, options.detector_features)):
        refuse_inputs(out, feature_files(name))
    with database.read() as connection:
        found = find_corpus(connection, corpus)
        program = options.link_program(found.language, found.user_columns)
        (given,) = read_training_inputs(found, [program], options, progress)
    model = train_model(given._replace(notes_unvarying=True), options, progress)
    with binary_output(out) as stream:
        model.write(stream)
    return model
