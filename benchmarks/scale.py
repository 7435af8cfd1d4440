"""Time and peak memory as the input grows: a larger corpus, two cores, a novel, many records.

The large corpus is copies of gum/train under new names. A model that is not given is trained on it.
"""

import json
import re
from argparse import Namespace
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import harness
from harness import Usage, Workspace, run_sucre
from novel import opening_chapters, rejoined_characters
from short_texts import short_texts


class Row(NamedTuple):
    work: str
    words: int
    usage: Usage
    remark: str = ""

    def cells(self) -> tuple[str, ...]:
        seconds, megabytes = f"{self.usage.seconds:.1f}", f"{self.usage.megabytes:,.0f}"
        return self.work, f"{self.words:,}", seconds, megabytes, self.remark


def growth(small: Row, large: Row) -> str:
    return (
        f"{large.words / small.words:.1f} times the words: "
        f"{large.usage.seconds / small.usage.seconds:.1f} times the time, "
        f"{large.usage.megabytes / small.usage.megabytes:.2f} times the memory"
    )


class Copies:
    """Copies of gum/train as one corpus, in a database of its own."""

    def __init__(self, place: Workspace, times: int, documents: int | None) -> None:
        self.place = Workspace(place.data, place.folder / f"copies-{times}-{documents or 'all'}")
        files = self.place.folder / "files"
        files.mkdir(parents=True, exist_ok=True)
        for path in sorted((place.data / "gum/train").glob("*.conllu"))[:documents]:
            text = path.read_text("utf-8")
            for copy in range(times):
                renamed = re.sub(r"(?m)^(# newdoc id.*)", rf"\1-{copy}", text)
                (files / f"{copy}-{path.name}").write_text(renamed, "utf-8")
        self.place.db.unlink(missing_ok=True)
        loading = self.place.sucre("load", files, "--corpus", "copies", "--language", "en")
        words = int(self.place.column("SELECT sum(word_count) FROM document")[0])
        self.loaded = Row("Load", words, loading)

    def measure(self, work: str, *command: object) -> Row:
        usage = self.place.sucre(*command, "--corpus", "copies")
        return Row(work, self.loaded.words, usage)


class Scale:
    """Each public method gives the rows of that name."""

    def __init__(self, place: Workspace, options: Namespace) -> None:
        self._place, self._options = place, options

    @cached_property
    def _small(self) -> Copies:
        return Copies(self._place, 1, self._options.documents)

    @cached_property
    def _large(self) -> Copies:
        return Copies(self._place, self._options.times, self._options.documents)

    @cached_property
    def _decoding(self) -> tuple[object, ...]:
        model = self._options.model or self._small.place.model(
            "detected", "copies", "--markables", "detected"
        )
        return "decode", "--model", model, "--run", "scale", "--replace"

    @cached_property
    def _decoded(self) -> Row:
        return self._large.measure("Decode", *self._decoding)

    def load(self) -> Iterator[Row]:
        yield from _compared(self._small.loaded, self._large.loaded)

    def extract(self) -> Iterator[Row]:
        features, out = self._options.features, self._place.folder / "links.parquet"
        job = f"Extract `{features}` to Parquet", "extract", features, "--out", out
        yield from _compared(self._small.measure(*job), self._large.measure(*job))

    def decode(self) -> Iterator[Row]:
        yield from _compared(self._small.measure("Decode", *self._decoding), self._decoded)

    def jobs(self) -> Iterator[Row]:
        one = self._decoded
        two = self._large.measure("Decode with `--jobs 2`", *self._decoding, "--jobs", 2)
        speed_up = f"{one.usage.seconds / two.usage.seconds:.2f} times as fast"
        yield two._replace(remark=f"{speed_up} as one job's {one.usage.seconds:.1f} seconds")

    def train(self) -> Iterator[Row]:
        budget, out = self._options.memory, self._place.folder / "budgeted.sucre"
        work = f"Train with `--memory {budget:g}`"
        row = self._large.measure(work, "train", "--memory", budget, "--out", out)
        said = [line for line in row.usage.notes.splitlines() if "sample of" in line]
        yield row._replace(remark=" ".join(said) or "It sampled nothing")

    def resolve(self) -> Iterator[Row]:
        share = self._options.novel
        small, large = self._resolve(share / 10), self._resolve(share)
        yield small
        yield large._replace(remark=f"{growth(small, large)}. {large.remark}")

    def records(self) -> Iterator[Row]:
        """Each has a word that no other has, as real ones have names and numbers."""
        count = self._options.records
        texts = [f"Ann lost order A{number}x. She found it." for number in range(count)]
        yield from _compared(self._records(texts[: count // 100]), self._records(texts))

    def texts(self) -> Iterator[Row]:
        one, two = (self._records(short_texts(self._place.data, 4_000), jobs) for jobs in (1, 2))
        yield one
        yield two._replace(remark=f"{one.usage.seconds / two.usage.seconds:.2f} times as fast")

    def _records(self, texts: list[str], jobs: int = 1) -> Row:
        path, out = (self._place.folder / name for name in ("records.jsonl", "resolved.jsonl"))
        lines = (json.dumps({"id": number, "text": text}) for number, text in enumerate(texts))
        path.write_text("\n".join(lines), "utf-8")
        usage = run_sucre("resolve", path, "--format", "jsonlines", "--out", out, "--jobs", jobs)
        work = f"`resolve` on {len(texts):,} records" + f", with `--jobs {jobs}`" * (jobs > 1)
        return Row(work, sum(len(text.split()) for text in texts), usage)

    def _resolve(self, share: float) -> Row:
        text, path = opening_chapters(self._place.data, share), self._place.folder / "novel.txt"
        path.write_text(text, "utf-8")
        model = ("--model", self._options.text_model) if self._options.text_model else ()
        usage = run_sucre("resolve", path, "--format", "jsonlines", *model)
        rejoined = rejoined_characters(usage.output).items()
        verdicts = ", ".join(f"{name} {'yes' if joined else 'no'}" for name, joined in rejoined)
        remark = f"Named in the last chapter, in the chain from the first: {verdicts}"
        return Row("`resolve` on the novel", len(text.split()), usage, remark)


def _compared(small: Row, large: Row) -> tuple[Row, Row]:
    return small, large._replace(remark=growth(small, large))


ROWS = ("load", "extract", "decode", "jobs", "train", "resolve", "records", "texts")


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS, help="the rows to measure")
    parser.add_argument("--model", type=Path, help="the model to decode with")
    parser.add_argument("--text-model", type=Path, help="for resolve; by default, the shipped one")
    parser.add_argument("--features", default="soon", help="the features to extract (soon)")
    parser.add_argument("--times", type=int, default=10, help="copies in the large corpus (10)")
    parser.add_argument("--documents", type=int, help="copy only the first so many documents")
    parser.add_argument("--novel", type=float, default=1, help="the share of it to resolve (1)")
    parser.add_argument("--records", type=int, default=200_000, help="how many (200,000)")
    parser.add_argument("--memory", type=float, default=2, help="training's budget in GB (2)")
    options = parser.parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        print(f"Whole processes, each with one thread. {harness.describe_machine()}.\n")
        scale = Scale(place, options)
        rows = (row.cells() for name in options.only for row in getattr(scale, name)())
        harness.print_table(("Work", "Words", "Seconds", "Peak MB", ""), rows)


if __name__ == "__main__":
    main()
