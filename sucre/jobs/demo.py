"""The whole job on the small corpus that ships with the package."""

from collections.abc import Iterator
from pathlib import Path

from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.formats.registry import ReadOptions
from sucre.jobs import decode as decoding
from sucre.jobs import load as corpora
from sucre.jobs import score as run_scores
from sucre.jobs import train as training
from sucre.pipeline.options import DecodeOptions, TrainOptions
from sucre.report.terminal import tables as terminal
from sucre.resources import DEMO_FOLDER


def run_demo(database: Database, model: Path, progress: Progress) -> Iterator[str]:
    """Yields what to show: each step as the command that does it, then its result."""
    for part in ("train", "dev"):
        yield f"$ sucre load {part}.conllu --corpus demo-{part} --language en"
        path = DEMO_FOLDER / f"{part}.conllu"
        loaded = corpora.load(database, [path], f"demo-{part}", "en", ReadOptions(), True, progress)
        yield terminal.describe_corpus(loaded) + "\n"

    yield f"$ sucre train --corpus demo-train --out {model}"
    trained = training.train(database, "demo-train", model, TrainOptions(), progress)
    yield training.describe(trained) + "\n"

    yield f"$ sucre decode --corpus demo-dev --model {model} --run demo\n$ sucre score --run demo"
    decoding.decode(database, "demo-dev", "demo", DecodeOptions(model), True, progress)
    scores = run_scores.score_run(database, "demo", "exact", True, None, progress)
    yield terminal.score_table(scores.total, scores.settings, scores.floor) + "\n"

    yield "$ sucre chains --run demo"
    yield from map(terminal.chain_text, corpora.select_documents(database, None, "demo"))
    yield '\nIt is all in the database. Try: sucre sql "SELECT * FROM link_text LIMIT 10"'
