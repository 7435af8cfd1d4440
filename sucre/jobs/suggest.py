"""`sucre suggest`: from a run's errors to a feature file with new features."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path

from sucre.analysis.discovery.grammar import Grammar
from sucre.analysis.discovery.judged_links import LinkTable
from sucre.analysis.discovery.residuals import Residuals
from sucre.analysis.discovery.search import Search, Suggestion, Suggestions
from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.execution.workers import Workers
from sucre.fdl.compiler import compile_after, compile_shipped, shipped_names
from sucre.fdl.program import Program
from sucre.fdl.tree import Node
from sucre.formats.output import check_writable, refuse_inputs, text_output
from sucre.jobs.inputs.held_out import held_out_links
from sucre.jobs.inputs.resolver import reopen_resolver
from sucre.jobs.inputs.stored_run import StoredRun
from sucre.report.terminal.discovery import suggested_source
from sucre.resolver.columns import gold_only_columns
from sucre.resources import find_model

MARKABLES = 60_000
"""Of a larger run, a sample of documents with about this many is taken."""


@dataclass(frozen=True)
class SuggestOptions:
    count: int = 8
    documents: int | None = None
    trust: Collection[str] = ()
    device: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.count <= 100:
            raise SucreError("--count must be from 1 to 100")


def suggest(
    run: StoredRun, out: Path, options: SuggestOptions, workers: Workers, progress: Progress
) -> Suggestions:
    run.require_gold("find its errors by")
    workers.check()
    check_writable(out)
    if not run.spec.model:
        raise SucreError(
            f"run '{run.name}' was not made by a model, so it has no features to add to; "
            "start with `sucre train --features soon`, and decode with that"
        )
    opened = reopen_resolver(run.corpus, run.spec, options.trust, progress, options.device)
    assert opened.model is not None
    refuse_inputs(out, [find_model(str(opened.spec.model)), run.spec.rules])
    ids = run.sample(options.documents, MARKABLES, progress)
    documents = held_out_links(run, opened, ids, options.trust, workers, progress)

    program, columns = opened.program, run.corpus.user_columns
    compile = partial(_compile, program, columns, run.spec.markables == "gold")
    known = (feature.tree for feature in program.at("link"))
    search = Search(Residuals(LinkTable(documents)), compile, known, progress)
    grammar = Grammar([each.document for each in documents], columns, program)
    search.screen(grammar.expressions(opened.model.scorer.reads_entities))
    found = progress.track(islice(search.select(), options.count), "Choosing", options.count)
    features = list(_named_anew(found, program))
    result = Suggestions(run.name, len(documents), search.tried, features)
    with text_output(out) as stream:
        stream.write(suggested_source(_with_includes(program, columns, out.parent), result))
    return result


def _compile(program: Program, columns: UserColumns, on_gold: bool, source: str) -> Node | None:
    with suppress(SucreError):  # as where the user's own definition hides an attribute
        tree = compile_after(program, source, columns, "suggestion").at("link")[0].tree
        if on_gold or not gold_only_columns([tree]):
            return tree
    return None


def _named_anew(found: Iterable[Suggestion], program: Program) -> Iterator[Suggestion]:
    taken = set(program.definitions)
    for each in found:
        names = (f"{each.name}_{number}" if number > 1 else each.name for number in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        yield each._replace(name=name)


def _with_includes(program: Program, columns: UserColumns, folder: Path) -> str:
    """A model holds its source written out. Where that is a shipped file's, include it again."""
    text = program.text
    shipped = {name: compile_shipped(name, columns).text for name in shipped_names()}
    for name in sorted(shipped, key=lambda name: -len(shipped[name])):
        before, found, after = text.partition(shipped[name])
        if found and not any((folder / file).is_file() for file in (name, f"{name}.fdl")):
            text = f'{before}include "{name}"\n\n{after.lstrip()}'
    return text
