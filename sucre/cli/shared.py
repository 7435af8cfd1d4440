"""Options that several commands take."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sucre.pipeline.options import DetectorName, Sampling
from sucre.report.progress import TerminalProgress

if TYPE_CHECKING:
    from sucre.db.database import Database

DEFAULT_DB = "sucre.db"

Db = Annotated[
    str,
    Option(envvar="SUCRE_DB", metavar="PATH_OR_URL", help="A SQLite file or postgresql:// URL."),
]
Corpus = Annotated[str, Option(metavar="NAME", help="The corpus.")]
Run = Annotated[str, Option(metavar="NAME", help="The run.")]
Replace = Annotated[bool, Option("--replace", help="Take the place of one with this name.")]
Window = Annotated[int, Option(help="How many earlier markables are candidates.")]
Admit = Annotated[
    str | None, Option(metavar="CONDITION", help="Also admit farther links that meet it.")
]
SamplingOption = Annotated[Sampling, Option(help="Which links a pairwise classifier trains on.")]
Format = Annotated[str | None, Option(help="The file format; by default, told from the file.")]
Columns = Annotated[
    str | None, Option(help="The names of a CoNLL-like file's columns, with commas.")
]
Setting = Annotated[
    str, Option(metavar="gold|regular", help="Read a SemEval file's gold or predicted columns.")
]
Language = Annotated[str | None, Option(metavar="CODE", help="The language, such as en or de.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Singletons = Annotated[bool, Option(help="Count entities of one markable.")]
Trust = Annotated[list[str] | None, Option(metavar="NAME", help="Let the model load this.")]
DetectorOption = Annotated[
    DetectorName | None, Option(help="By default, the model's own if it has one.")
]
Convention = Annotated[list[str] | None, Option(metavar="NAME", help="A rule detector's switch.")]
Rules = Annotated[
    str | None, Option(help="A rule file or shipped name; with a model, constraints.")
]
Threshold = Annotated[float | None, Option(help="The least confidence that makes a link.")]
OptionalWindow = Annotated[int | None, Option(help="How many earlier markables are candidates.")]
Parameters = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="For the classifier.")]
Memory = Annotated[float, Option(metavar="GB", help="Sample to stay within this.")]
OptionalFeatures = Annotated[str | None, Option(help="A feature file or shipped name.")]
ModelOption = Annotated[Path | None, Option(help="A model file.")]
Cache = Annotated[
    Path | None,
    Option(envvar="SUCRE_CACHE", metavar="FOLDER", help="Keep feature values here, for reuse."),
]
Jobs = Annotated[int, Option(metavar="N", help="Spread the documents over this many processes.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread them over this Dask scheduler's workers.")
]

progress = TerminalProgress()


@contextmanager
def opened(address: str) -> Iterator["Database"]:
    from sucre.db.database import Database

    with closing(Database(address, progress.note)) as database:
        yield database
