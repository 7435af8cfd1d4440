"""`sucre load`: files into the tables, as one corpus."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sucre.corpus.choices import Markup, Unjudged, check_choice
from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.corpus.progress import Progress
from sucre.db.corpora import StoredCorpus, create_corpus, update_statistics
from sucre.db.database import Database
from sucre.db.document_files import store_file
from sucre.db.revision import has_document_files, has_offsets
from sucre.db.runs import all_runs
from sucre.db.store import store_document, without_staleness_triggers
from sucre.db.user_columns import add_user_column, find_user_columns
from sucre.formats.inputs import CorpusFile, Input, TextOptions, find_inputs, needs_parsing
from sucre.formats.records.reader import BadRecords, RecordFile
from sucre.formats.registry import ReadOptions, read_documents, text_format
from sucre.formats.source import MARKABLE_WORDS
from sucre.formats.text.registry import read_marked_texts
from sucre.jobs.inputs.loaded_files import describe_file
from sucre.preprocess.annotators.spacy.alignment import align_mentions
from sucre.preprocess.annotators.spacy.pipelines import default_pipeline, load_pipeline
from sucre.preprocess.language_check import language_warning
from sucre.preprocess.prepare import prepare

_NO_WORD = ("_", "-", "[WORD]")
"""What stands for the words in a file that is published without its text."""
_NOTHING = "nothing to read; name a file or a folder"
_NO_LANGUAGE = "running text needs its language, as in --language en"
_LANGUAGE_WARNINGS = 5


def load(
    database: Database,
    paths: Sequence[Path],
    name: str,
    language: str | None,
    options: ReadOptions,
    replace: bool,
    progress: Progress,
    scheme: str | None = None,
    unjudged: str | None = None,
    reading: TextOptions | None = None,
) -> dict[str, Any]:
    """Add a corpus in one transaction. Returns its row of the listing.

    Bad records are named and left out, and the row then has their count as `left_out`.
    """
    reading, bad = reading or TextOptions(), BadRecords(progress.note)
    check_choice("--markup", reading.markup, Markup)
    check_choice("--unjudged", unjudged, Unjudged)
    format = text_format(paths, options)
    if format == "text" or (not format and needs_parsing(paths, options, reading)):
        inputs = find_inputs(paths, reading, options.encoding, progress.note, corpora=not format)
        format, language = "text", _language_of(inputs, language, progress)
        documents = _parsed(inputs, language, reading, bad, progress)
    elif reading != TextOptions():
        raise SucreError(
            "--text-field, --id-field and --markup are for running text and records; "
            "leave them out, or give --format text"
        )
    elif format:
        if format == "gap":
            language, unjudged = language or "en", unjudged or "mentions"
        documents = _marked(paths, format, language, options, progress)
    else:
        read = read_documents(paths, options, progress.note)
        documents = (prepare(document, language) for document in read)
    if format:
        options.selection().report(progress.note)
    database.create()
    with (
        database.write(only_adds=not replace) as connection,
        without_staleness_triggers(connection),
    ):
        old_runs = all_runs(connection)
        corpus = create_corpus(connection, name, language, replace, scheme, unjudged)
        user_columns, files = find_user_columns(connection), dict[str, str | None]()
        with_offsets, with_files = False, has_document_files(connection)
        described = cache(lambda label: describe_file(label, paths))
        for document in progress.track(documents, "Loading"):
            if document.name in files:
                raise _same_name(document, files[document.name])
            files[document.name] = document.features.get("path")
            for level, columns in document.features.get("user_columns", {}).items():
                for column in [each for each in columns if each not in user_columns[level]]:
                    add_user_column(connection, level, column)
                    user_columns[level] += (column,)
            document_id = store_document(connection, corpus.id, document, user_columns)
            if with_files and (file := described(files[document.name])):
                store_file(connection, document_id, file)
            with_offsets |= "begin_char" in document.words
        if with_offsets and not has_offsets(connection):
            progress.note(
                "The database is from an older release, so character offsets are not stored."
            )
        update_statistics(connection)
        if format != "text":
            _warn_of_emptiness(corpus, progress)
        summary, dropped = corpus.summary(), old_runs.keys() - all_runs(connection)
    if dropped:
        progress.note(f"The old corpus's runs went with it: {', '.join(sorted(dropped))}.")
    return summary | {"left_out": bad.count} if bad.count else summary


def _same_name(document: Document, earlier_file: str | None) -> SucreError:
    files = " and ".join(dict.fromkeys(filter(None, (earlier_file, document.features.get("path")))))
    return SucreError(
        f"two documents{files and f' in {files}'} are named '{document.name}'; rename one, or "
        "load it as another corpus"
    )


def _warn_of_emptiness(corpus: StoredCorpus, progress: Progress) -> None:
    """Either is right for some files, but more often means that the wrong column was read."""
    if (word := corpus.only_word()) in _NO_WORD:
        progress.note(
            f"Every word is '{word}'. If the text is in another column, name the columns with "
            "--columns."
        )
    if not corpus.has_gold:
        progress.note(
            "No markables were found, so this corpus can be decoded with --markables detected, "
            "but not trained on or scored. If the files do mark them, check --format and --columns."
        )


def _language_of(inputs: list[Input], language: str | None, progress: Progress) -> str:
    """Records are taken for English, as `resolve` takes them."""
    if not inputs:
        raise SucreError(_NOTHING)
    if not language:
        if not all(isinstance(each, RecordFile) for each in inputs):
            raise SucreError(_NO_LANGUAGE)
        progress.note("The records are read as English; --language names another language.")
    return language or "en"


def _parsed(
    inputs: list[Input], language: str, reading: TextOptions, bad: BadRecords, progress: Progress
) -> Iterator[Document]:
    """Running text and records, parsed as `resolve` parses them."""
    from sucre.jobs.inputs.texts import parse_input  # slow to import, and a corpus needs none of it

    nlp, count, warned = load_pipeline(default_pipeline(language)), 0, 0
    for each in inputs:
        if isinstance(each, CorpusFile):
            raise SucreError(
                f"{each.file.label}: a corpus is loaded from a file, and apart from text"
            )
        for document, record in parse_input(nlp, each, reading, bad, Progress()):
            if not len(document.words):
                if not record:
                    raise SucreError(f"{document.name}: the file holds no words")
                progress.note(f"{record.place}: '{record.name}' has no words, so it is not stored.")
                continue
            if warned < _LANGUAGE_WARNINGS and (
                warning := language_warning(document.features["text"], language)
            ):
                warned += 1
                more = " No more texts are checked." * (warned == _LANGUAGE_WARNINGS)
                progress.note(f"{document.name}: {warning}{more}")
            count += 1
            document.features["path"] = each.file.label
            yield document
    if not count:
        raise SucreError("no record could be loaded")


def _marked(
    paths: Sequence[Path],
    format: str,
    language: str | None,
    options: ReadOptions,
    progress: Progress,
) -> Iterator[Document]:
    """Marked text or GAP, parsed, with its marked mentions as gold markables."""
    from sucre.preprocess.annotators.spacy.text import parse_text  # slow to import

    if not paths:
        raise SucreError(_NOTHING)
    read = read_marked_texts(paths, format, options.encoding)
    if not language:
        raise SucreError(_NO_LANGUAGE)
    if options.columns:
        raise SucreError(f"--columns describes a conll2012 file; leave it out for {format}")
    if options.skip_invalid:
        progress.note(f"--skip-invalid has no effect on the format {format}.")
    texts = list(read)  # so that a mistake in a file is found before the slow parsing
    nlp = load_pipeline(default_pipeline(language))
    for file, text in texts:
        document = parse_text(nlp, text.text, text.name, Progress())
        if not len(document.words):
            raise SucreError(f"{text.name}: the file holds no words")
        if text.mentions:
            align_mentions(document, text.mentions)
            if document.markables["words"].max() > MARKABLE_WORDS:
                raise SucreError(
                    f"{text.name}: the limit for a mention is {MARKABLE_WORDS:,} words"
                )
        document.features.update(format=format, genre=text.genre, path=str(file))
        yield document
