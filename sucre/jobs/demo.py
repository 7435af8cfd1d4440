"""`sucre demo`: load, train, decode and score the small corpus that ships with the package."""

from collections.abc import Iterator
from pathlib import Path

from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.formats.registry import ReadOptions
from sucre.jobs.chains import select_documents
from sucre.jobs.decode import decode
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.jobs.load import load
from sucre.jobs.score import score
from sucre.jobs.train import TrainingSources, train
from sucre.report.terminal.results import chain_text, loaded_text, scores_text, trained_text
from sucre.resolver.spec import ResolverSpec
from sucre.resolver.training import TrainOptions
from sucre.resources import DEMO_FOLDER

MODEL = "demo.sucre"


def demo(database: Database, progress: Progress) -> Iterator[str]:
    """Yields a transcript: each step as the command that does it, then its result."""
    for part in ("train", "dev"):
        yield f"$ sucre load {part}.conllu --corpus demo-{part} --language en"
        path = DEMO_FOLDER / f"{part}.conllu"
        loaded = load(database, [path], f"demo-{part}", "en", ReadOptions(), True, progress)
        yield loaded_text(loaded) + "\n"

    yield f"$ sucre train --corpus demo-train --out {MODEL}"
    model = train(database, TrainingSources(["demo-train"]), Path(MODEL), TrainOptions(), progress)
    yield trained_text(model) + "\n"

    yield f"$ sucre decode --corpus demo-dev --model {MODEL} --run demo\n$ sucre score --run demo"
    decode(database, "demo-dev", "demo", ResolverSpec(model=MODEL), (), True, progress)
    with database.read() as connection:
        scores = score(StoredRun(connection, "demo"), progress)
    yield scores_text(scores) + "\n"

    yield "$ sucre chains --run demo"
    yield from map(chain_text, select_documents(database, None, "demo"))
    yield '\nIt is all in the database. Try: sucre sql "SELECT * FROM link_text LIMIT 10"'
