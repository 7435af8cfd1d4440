"""Time each stage on one core, beside a peer or a slower way, and print the ratios.

The peers are Udapi (pip install udapi) and xrenner (pip install --no-deps xrenner, then
pip install xmltodict six). A model that is not given is trained on gum/train, which takes minutes.
"""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import harness
import peers
from harness import Usage, Workspace, call, run_sucre
from novel import opening_chapters
from short_texts import short_texts

from sucre.corpus.choices import Markables

PIPELINE = "en_core_web_sm"
SENTENCE = "John sold his house before he moved to Paris."


class Row(NamedTuple):
    work: str
    seconds: float
    beside: str
    their_seconds: float

    def cells(self) -> tuple[str, ...]:
        ours, theirs = f"{self.seconds:.2f}", f"{self.their_seconds:.2f}"
        ratio = f"{self.their_seconds / self.seconds:.2f}"
        return self.work, ours, self.beside, theirs, ratio


class Speed:
    """Each public method gives the rows of that name."""

    def __init__(self, place: Workspace, options: Namespace) -> None:
        self._place, self._options = place, options
        self._train, self._dev = place.data / "gum/train", place.data / "gum/dev"

    def load(self) -> Iterator[Row]:
        def loading() -> Usage:
            with TemporaryDirectory(dir=self._place.folder) as folder:
                options = "--corpus", "train", "--language", "en", "--db", Path(folder, "new.db")
                return run_sucre("load", self._train, *options)

        ours, theirs = self._least(loading, partial(peers.udapi_reading, self._train))
        work = "Load `gum/train` into a new SQLite file, whole process"
        yield Row(work, ours, "Udapi reading it with its entities", theirs)

    def score(self) -> Iterator[Row]:
        place, dev = self._place, self._place.corpus("gum/dev")
        files = key, response = place.folder / "key.conllu", place.folder / "response.conllu"
        model = self._model("detected")
        place.sucre("decode", "--corpus", dev, "--model", model, "--run", "scored", "--replace")
        place.sucre("export", "--corpus", dev, "--out", key)
        place.sucre("export", "--corpus", dev, "--run", "scored", "--out", response)
        scoring, reading = partial(run_sucre, "score", *files), partial(peers.udapi_reading, *files)
        ours, theirs = self._least(scoring, reading)
        work = "Score `gum/dev` against a run's export, whole process"
        yield Row(work, ours, "Udapi reading the two files with their entities", theirs)

    def decode(self) -> Iterator[Row]:
        model, dev = self._model("detected"), self._place.corpus("gum/dev")
        command = "decode", "--corpus", dev, "--model", model, "--run", "command", "--replace"
        trained, shipped = (self._warm_decoding("warm", each, "detected") for each in (model, "en"))
        (whole,) = self._least(partial(self._place.sucre, *command))
        (theirs,) = self._least(partial(call, peers.xrenner_resolving(self._dev)), times=1)
        beside = "xrenner's rule model, loaded, on the same parses"
        work = "Decode `gum/dev` with detection, from tables to stored run, model loaded"
        yield Row(work, trained, beside, theirs)
        yield Row("The same as a whole `sucre decode`", whole, "the same", theirs)
        yield Row(
            "The same with `en`, which also settles characters, loaded", shipped, "the same", theirs
        )

    def prune(self) -> Iterator[Row]:
        model = self._model("gold")
        ours = self._warm_decoding("pruned", model, "gold")
        theirs = self._warm_decoding("unpruned", model, "gold", prune=False)
        pruned, unpruned = (
            self._place.scores(run)["conll"]["f1"] for run in ("pruned", "unpruned")
        )
        work = f"Decode the gold markables of `gum/dev`, pruned (CoNLL F1 {pruned:.2f})"
        yield Row(work, ours, f"unpruned (CoNLL F1 {unpruned:.2f})", theirs)

    def extract(self) -> Iterator[Row]:
        from sucre import Workbench

        features, dev, tables = self._options.features, self._place.corpus("gum/dev"), {}
        with Workbench(self._place.db) as bench:

            def extracting(engine: str) -> None:
                tables[engine] = bench.extract(features, corpus=dev, engine=engine)

            (ours,) = self._least(partial(call, extracting, "numpy"))
            (theirs,) = self._least(partial(call, extracting, "sql"), times=1)
        if not tables["numpy"].equals(tables["sql"]):
            sys.exit("the two back ends gave different tables")
        links, columns = tables["sql"].shape
        work = f"Extract the {columns - 3} features of `{features}` for the {links:,} links"
        yield Row(f"{work} of `gum/dev` with NumPy", ours, "SQL on SQLite", theirs)

    def resolve(self) -> Iterator[Row]:
        from sucre.corpus.progress import Progress
        from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
        from sucre.preprocess.annotators.spacy.text import parse_text
        from sucre.resolver.text import cached_resolver

        resolver, quiet = cached_resolver(self._options.text_model), Progress()
        nlp = load_pipeline(resolver.usual_pipeline())
        resolver([parse_text(nlp, "Ann has a dog. She feeds it.", "warm-up", quiet)], quiet)
        text = opening_chapters(self._place.data, 0.1)
        document = parse_text(nlp, text, "novel", quiet)
        parsing = partial(call, nlp, " ".join(text.split()))
        ours, theirs = self._least(partial(call, resolver, [document], quiet), parsing, times=1)
        work = f"Decode in `resolve`, on the novel's first {len(document.words):,} words"
        yield Row(work, ours, f"their parse by spaCy's `{resolver.usual_pipeline()}`", theirs)

    def many(self) -> Iterator[Row]:
        import sucre
        from sucre.preprocess.annotators.spacy.pipelines import load_pipeline

        texts, model = short_texts(self._place.data), self._options.text_model
        jobs = (
            lambda some: deque(sucre.resolve_many(some, model), 0),
            lambda some: deque(load_pipeline(PIPELINE).pipe(some), 0),
        )
        for job in jobs:
            job(texts[:20])
        ours, theirs = self._least(*(partial(call, job, texts) for job in jobs))
        words = sum(len(text.split()) for text in texts) / len(texts)
        work = f"`resolve_many` on {len(texts):,} texts of {words:.0f} words"
        yield Row(work, ours, "spaCy's `nlp.pipe` alone", theirs)

    def start(self) -> Iterator[Row]:
        (text := self._place.folder / "sentence.txt").write_text(SENTENCE, "utf-8")
        parse = f"import spacy; spacy.load({PIPELINE!r})({SENTENCE!r})"
        jobs = (
            partial(run_sucre, "resolve", text),
            partial(harness.run, sys.executable, "-c", parse),
        )
        ours, theirs = self._least(*jobs)
        # spaCy imports PyTorch wherever it is installed, which takes longer than all the rest.
        torch = "with" if find_spec("torch") else "without"
        work = f"`sucre resolve` on one sentence, whole process, {torch} PyTorch installed"
        yield Row(work, ours, "loading spaCy's pipeline and parsing it", theirs)

    def _model(self, markables: str) -> Path:
        given: Path | None = getattr(self._options, f"{markables}_model")
        return given or self._place.model(
            markables, self._place.corpus("gum/train"), "--markables", markables
        )

    def _least(self, *jobs: Callable[[], Usage], times: int | None = None) -> list[float]:
        """The least time of each. They take turns, so that a busy spell slows them all."""
        rounds = [[job() for job in jobs] for _ in range(times or self._options.repeats)]
        clock = "cpu_seconds" if self._options.cpu else "seconds"
        return [min(getattr(each, clock) for each in own) for own in zip(*rounds, strict=True)]

    def _warm_decoding(
        self, run: str, model: Path | str, markables: Markables, prune: bool = True
    ) -> float:
        from warm_decoding import warm_decoding

        spec = {"model": str(model), "markables": markables, "prune": prune}
        with warm_decoding(self._place.db, self._place.corpus("gum/dev"), run, spec) as job:
            return self._least(job, times=None if prune else 1)[0]


ROWS = ("start", "many", "resolve", "load", "score", "decode", "prune", "extract")
"""Text comes before xrenner, whose many objects would slow every garbage collection."""


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS, help="the rows to measure")
    parser.add_argument("--gold-model", type=Path, help="trained on gold markables")
    parser.add_argument("--detected-model", type=Path, help="trained with --markables detected")
    parser.add_argument("--text-model", type=Path, help="for resolve; by default, the shipped one")
    parser.add_argument("--features", default="soon", help="the features to extract (soon)")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each quick job (3)")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    harness.use_one_core()
    with harness.workspace(options) as place:
        clock = "Processor" if options.cpu else "Wall-clock"
        print(f"{clock} seconds on one core. {harness.describe_machine()}.\n")
        speed = Speed(place, options)
        header = "Work", "Seconds", "Beside", "Seconds", "Times as fast"
        rows = (row.cells() for name in options.only for row in getattr(speed, name)())
        harness.print_table(header, rows)


if __name__ == "__main__":
    main()
