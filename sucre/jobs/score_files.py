"""`sucre score KEY RESPONSE`. It needs no database, and imports none of its libraries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path, PurePosixPath

from sucre.analysis.scores import Scores
from sucre.corpus.choices import Match, Mode
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.evaluation.caveats import Caveats
from sucre.evaluation.scoring import Counts, Settings, count, no_counts, pair_documents
from sucre.formats.file_names import name_within
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.standoff.files import STANDOFF_FORMATS
from sucre.formats.standoff.selection import Selection
from sucre.formats.transfer import transfer_markables

_Files = dict[str, list[Document]]


def score_files(
    key: Path,
    response: Path,
    progress: Progress,
    *,
    match: Match,
    singletons: bool,
    mode: Mode,
    format: str | None,
    columns: str | None,
    setting: str,
    language: str | None,
    skip_invalid: bool = False,
    encoding: str | None = None,
    relations: Sequence[str] | None = None,
    spans: Sequence[str] | None = None,
) -> Scores:
    settings, selection = Settings(match, singletons, mode), Selection(relations or (), spans or ())

    def read(path: Path, is_response: bool) -> list[Document]:
        options = ReadOptions(format, columns, skip_invalid, setting, is_response, encoding)
        return list(read_documents([path], options, progress.note, selection))

    keys, responses = read(key, False), read(response, True)
    selection.report(progress.note)
    responses = list(_on_key_words(keys, responses, progress))
    if (match, mode) != ("exact", "full"):  # which needs neither heads nor tags
        from sucre.preprocess.prepare import prepare

        for document in (*keys, *responses):
            prepare(document, language)
    try:
        pairs = pair_documents(keys, responses)
    except SucreError:
        if not (key.is_dir() and response.is_dir()):
            raise
        if not (pairs := _pair_within_files(_by_file(keys, key), _by_file(responses, response))):
            raise
    by_document, by_file = dict[str, Counts](), dict[str, Counts]()
    for pair in pairs:
        name, file, counts = pair[0].name, _file_of(pair[0], key), count(*pair, settings)
        by_document[f"{file}: {name}" if name in by_document else name] = counts
        by_file[file] = by_file.get(file, no_counts()) + counts
    result = Scores(settings, by_document, by_file=by_file if key.is_dir() else {})
    caveats = Caveats(settings)
    for pair in pairs:
        caveats.check_words(*pair)
        for side, document in zip(("key", "response"), pair, strict=True):
            caveats.check_markables(side, document)
            caveats.check_heads(side, document)
    for note in caveats.notes(result.total):
        progress.note(note)
    return result


def _on_key_words(
    keys: list[Document], responses: list[Document], progress: Progress
) -> Iterator[Document]:
    """Stand-off files need not split a text into the same words, so their markables are moved."""
    named, names = {key.name: key for key in keys}, Counter(key.name for key in keys)
    for response in responses:
        key = keys[0] if len(keys) == len(responses) == 1 else named.get(response.name)
        formats = {each.features.get("format") for each in (key, response) if each}
        if key is None or names[key.name] > 1 or formats.isdisjoint(STANDOFF_FORMATS):
            yield response
        else:
            markables = transfer_markables(response, key, progress.note)
            moved = replace(key, name=response.name, features=response.features)
            yield deepcopy(moved).with_markables(markables)


def _file_of(document: Document, given: Path) -> str:
    return name_within(Path(document.features["path"]), [given])


def _by_file(documents: list[Document], folder: Path) -> _Files:
    files: _Files = {}
    for document in documents:
        files.setdefault(_file_of(document, folder), []).append(document)
    return files


def _pair_within_files(keys: _Files, responses: _Files) -> list[tuple[Document, Document]]:
    """For folders whose documents do not pair up by name alone, as when two files share a name.

    It finds no pairs if the files' names are no help.
    """
    responses = _under_key_suffixes(keys, responses)
    names = [document.name for documents in keys.values() for document in documents]
    if keys.keys().isdisjoint(responses) and len(set(names)) == len(names):
        return []
    faults = [
        f"the {side} folder lacks {lacking[0]}"
        + f" and {len(lacking) - 1} more" * (len(lacking) > 1)
        for side, own, other in (("response", responses, keys), ("key", keys, responses))
        if (lacking := [name for name in other if name not in own])
    ]
    if faults:
        raise SucreError(f"{', and '.join(faults)}; give both the same files") from None
    pairs = []
    for name, documents in keys.items():
        try:
            pairs += pair_documents(documents, responses[name])
        except SucreError as error:
            raise SucreError(f"{name}: {error}") from None
    return pairs


def _under_key_suffixes(keys: _Files, responses: _Files) -> _Files:
    """So that a.response answers a.key, where the suffixes alone tell no files apart."""
    key_stems, stems = (
        {PurePosixPath(name).with_suffix(""): name for name in side} for side in (keys, responses)
    )
    if len(key_stems) < len(keys) or len(stems) < len(responses):
        return responses
    return {key_stems.get(stem, name): responses[name] for stem, name in stems.items()}
