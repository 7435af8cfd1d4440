"""Commands that train and decode."""

import gc
from pathlib import Path
from typing import Any

from sucre.api.workbench import Workbench
from sucre.cli.app import Bench, command, progress
from sucre.cli.options import Option
from sucre.cli.parameters import parse_parameters


@command(
    Workbench.train,
    corpus=Option(list[str], "A corpus to learn from; repeat it for several.", "NAME"),
    out=Option(Path, "The model file to write.", "MODEL"),
    mode="Which anaphors to learn to resolve.",
    markables="With `detected`, learn a detector too.",
    singletons="Whether the model writes entities of one markable.",
    characters="Whether the model settles names and speakers by default.",
    vectors=Option(bool, "Let the ranker read the corpus's vectors."),
    jobs="Train on this many cores. The model is the same for any number.",
)
def train(bench: Bench, param: list[str] | None, weight: list[str] | None, **options: Any) -> None:
    """Train a model on one corpus or several, or adapt one."""
    from sucre.report.terminal.results import trained_text

    options |= {"param": parse_parameters(param), "weight": parse_parameters(weight, "--weight")}
    print(trained_text(bench.train(**options)))


@command(Workbench.decode, mode="Which anaphors to resolve.")
def decode(bench: Bench, **options: Any) -> None:
    """Resolve a corpus, and store the links and entities as a run."""
    bench.decode(**options)


@command(
    paths="Texts, records or corpus files; folders; or - for standard input.",
    model="A model file or a shipped name; by default en, or multilingual for another --language.",
    format="chains, resolved, jsonlines, conllu or another format.",
    out="The file, or a folder for tables, brat or xmi; by default, standard output.",
    skip_invalid="Succeed even if bad records are left out.",
)
def resolve(
    paths: list[Path],
    *,
    model: str | None = None,
    pipeline: str | None = None,
    format: str = "chains",
    out: Path | None = None,
    trust: list[str] | None = None,
    encoding: str | None = None,
    threshold: float | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    markup: str | None = None,
    skip_invalid: bool = False,
    language: str | None = None,
    jobs: int = 1,
    device: str | None = None,
) -> None:
    """Find the chains of texts, records or corpus files. It needs no database."""
    gc.set_threshold(500_000)  # libraries and models are many objects, and resolving leaves none
    from sucre.formats.inputs import TextOptions
    from sucre.jobs.resolve import ResolveOptions, resolve_files

    reading = TextOptions(text_field, id_field, markup)
    options = ResolveOptions(reading, threshold, skip_invalid, language, device, jobs)
    resolve_files(paths, model, pipeline, format, out, trust or (), progress, encoding, options)
