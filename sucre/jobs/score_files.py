"""`sucre score KEY RESPONSE`. It needs no database, and imports none of its libraries."""

from collections.abc import Iterator
from pathlib import Path

from sucre.analysis.scores import Scores
from sucre.corpus.choices import Match, Mode
from sucre.corpus.document import Document
from sucre.corpus.progress import Progress
from sucre.evaluation.caveats import Caveats
from sucre.evaluation.scoring import Settings, count, pair_documents
from sucre.formats.registry import ReadOptions, read_documents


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
) -> Scores:
    settings = Settings(match, singletons, mode)

    def read(path: Path, is_response: bool) -> Iterator[Document]:
        options = ReadOptions(format, columns, skip_invalid, setting, is_response, encoding)
        documents = read_documents([path], options, progress.note)
        if (match, mode) == ("exact", "full"):  # which needs neither heads nor tags
            return documents
        from sucre.preprocess.prepare import prepare

        return (prepare(document, language) for document in documents)

    pairs = pair_documents(read(key, False), read(response, True))
    result = Scores(settings, {pair[0].name: count(*pair, settings) for pair in pairs})
    caveats = Caveats(settings)
    for pair in pairs:
        caveats.check_words(*pair)
        for side, document in zip(("key", "response"), pair, strict=True):
            caveats.check_markables(side, document)
            caveats.check_heads(side, document)
    for note in caveats.notes(result.total):
        progress.note(note)
    return result
