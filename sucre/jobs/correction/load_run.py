"""`sucre load --run`: chains from files become an annotator's run, on a corpus's own documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted, suggest
from sucre.corpus.mentions import Mention
from sucre.corpus.progress import Progress
from sucre.correction.differences import DifferenceKind, find_differences
from sucre.correction.documents import mentions_of, with_heads
from sucre.correction.edits import clean_name, numbered
from sucre.correction.history import State
from sucre.db import annotations
from sucre.db.annotations import Place, fetch_mentions
from sucre.db.corpora import StoredCorpus, find_corpus, update_statistics
from sucre.db.database import Database
from sucre.db.fetch import Fetcher
from sucre.db.running_text import attach_text
from sucre.db.runs import Run, RunKind, all_runs
from sucre.formats.registry import ReadOptions, read_documents, text_format
from sucre.formats.transfer import hidden_markables, text_digests, transfer_markables
from sucre.jobs.correction.drafts import Draft

_NAMED_DOCUMENTS = 5


def load_run(
    database: Database,
    paths: Sequence[Path],
    corpus_name: str,
    name: str,
    options: ReadOptions,
    replacing: bool,
    progress: Progress,
) -> dict[str, Any]:
    """All or nothing. The words, their annotation and the gold stay as they are."""
    if format := text_format(paths, options):
        raise SucreError(f"--run takes the chains of corpus files, and not the format {format}")
    with database.write(durable=True) as connection:
        corpus = find_corpus(connection, corpus_name)
        run, keys = _run_named(corpus, name), _Keys(corpus)
        files = read_documents(paths, replace(options, response=True), progress.note)
        documents, markables, unmarked, uncorrected = 0, 0, [], []
        for file, key in progress.track(keys.paired(files, options, progress), "Loading"):
            if not len(file.markables):
                unmarked.append(key.name)
                continue
            shown = _mentions(file, key, progress)
            mentions = _with_hidden(shown, key, file.features.get("format"))
            _store(Draft(corpus, run, key), mentions, file, run, replacing)
            documents, markables = documents + 1, markables + len(mentions)
            if _is_a_models(shown, corpus, key):
                uncorrected.append(key.name)
        if not documents:
            raise SucreError("the files have no markables for any document of the corpus")
        update_statistics(connection)
    if unmarked:
        progress.note(f"Left out, since the file has no markables: {_listed(unmarked)}.")
    if uncorrected:
        progress.note(
            f"The chains are still a model's in {counted(len(uncorrected), 'document')}: "
            f"{_listed(uncorrected)}. To take only those that were checked, name them with "
            "`sucre accept --document`."
        )
    return {"run": run.name, "corpus": corpus.name, "documents": documents, "markables": markables}


class _Keys:
    """A corpus's documents, found by a file's name for them, or else by their text."""

    def __init__(self, corpus: StoredCorpus) -> None:
        self._corpus, self._fetcher = corpus, Fetcher(corpus.connection)
        self._ids = {name: number for number, name in corpus.document_names().items()}

    def paired(
        self, files: Iterable[Document], options: ReadOptions, progress: Progress
    ) -> Iterator[tuple[Document, Document]]:
        paths: dict[int, str] = {}
        for file in files:
            path, ids = file.features["path"], self._candidates(file)
            if len(ids) != 1:
                cause = (
                    f"{path}: corpus '{self._corpus.name}' has no document named '{file.name}', "
                    f"and {'several' if ids else 'none'} with its text"
                )
                if not options.skip_invalid:
                    raise SucreError(f"{cause}; {suggest(file.name, self._ids, 'Documents')}")
                progress.note(f"passed over {cause}")
                continue
            key = self._fetch(number := ids.pop())
            if number in paths:
                raise SucreError(
                    f"{paths[number]} and {path} both have document '{key.name}'; load each "
                    "annotator's files as a run of their own"
                )
            paths[number] = path
            yield file, key

    def _candidates(self, file: Document) -> set[int]:
        if file.name in self._ids:
            return {self._ids[file.name]}
        return {each for digest in text_digests(file) for each in self._by_text.get(digest, ())}

    @cached_property
    def _by_text(self) -> dict[bytes, list[int]]:
        ids = defaultdict(list)
        for number in self._ids.values():
            for digest in text_digests(self._fetch(number)):
                ids[digest].append(number)
        return ids

    def _fetch(self, number: int) -> Document:
        attach_text(self._corpus.connection, key := self._fetcher.document(number))
        return key


def _run_named(corpus: StoredCorpus, name: str) -> Run:
    if not (name := clean_name(name, "a run")):
        raise SucreError("--run needs a name, such as the annotator's")
    if (run := all_runs(corpus.connection).get(name)) and run.corpus_id == corpus.id:
        if not run.annotator:
            raise SucreError(f"run '{name}' is no annotator's; give another name")
        return run
    return annotations.find_or_create_run(corpus, name)


def _mentions(file: Document, key: Document, progress: Progress) -> dict[int, Mention]:
    moved = key.with_markables(transfer_markables(file, key, progress.note))
    mentions = with_heads(key, mentions_of(moved, Place.of(key).first_word_id))
    return dict(enumerate(sorted(mentions, key=Mention.text_order), 1))


def _with_hidden(shown: dict[int, Mention], key: Document, format: str | None) -> list[Mention]:
    """The gold markables that the tool could not show stay with their nearest antecedents."""
    mentions = [*shown.values()]
    if hidden := hidden_markables(key, format):
        gold = dict(enumerate(mentions_of(key, Place.of(key).first_word_id)))
        unused = max((each.entity for each in mentions), default=0)
        for kind, _, row, joins, _ in find_differences(shown, gold):
            if kind is DifferenceKind.THEIRS and row in hidden:
                entity, name = shown[joins][2:4] if joins else (unused + gold[row].entity, None)
                mentions.append(gold[row]._replace(entity=entity, name=name))
    return numbered(sorted(mentions, key=Mention.text_order))


def _store(
    draft: Draft, mentions: list[Mention], file: Document, run: Run, replacing: bool
) -> None:
    path = Path(file.features["path"])
    if not draft.is_begun or _chains(draft.mentions.values()) != _chains(mentions):
        if draft.is_begun and not replacing:
            raise SucreError(
                f"{path}: run '{run.name}' has other chains for document '{file.name}'; give "
                "another --run, or pass --replace"
            )
        draft.change(State(frozenset(mentions), frozenset()), f"Loaded {path.name!r}")
    if not draft.annotation.finished:
        draft.finish(True)


def _chains(mentions: Iterable[Mention]) -> set[frozenset[str]]:
    sites = defaultdict(set)
    for each in mentions:
        sites[each.entity].add(each.site)
    return set(map(frozenset, sites.values()))


def _is_a_models(mentions: dict[int, Mention], corpus: StoredCorpus, key: Document) -> bool:
    """As in a file that was exported for correction, and never opened."""
    runs = (each for each in all_runs(corpus.connection).values() if each.corpus_id == corpus.id)
    responses = (
        fetch_mentions(corpus.connection, Place.of(key), each).values()
        for each in runs
        if each.kind is RunKind.DECODING and not each.is_annotated
    )
    chains = _chains(mentions.values())
    return any(chains == _chains(e for e in each if not e.is_zero) for each in responses)


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMED_DOCUMENTS
    return ", ".join(names[:_NAMED_DOCUMENTS]) + f" and {more:,} more" * (more > 0)
