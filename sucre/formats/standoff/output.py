"""Writing documents for an annotation tool: files for each in a folder, all of them or none."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, counted
from sucre.formats.brackets import describe_markable
from sucre.formats.folder_output import folder_output
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.names import document_name, file_stem
from sucre.formats.standoff.spelling import Spelling

Chain = list[tuple[int, tuple[Range, ...]]]
"""The markables of an entity, each as its row and its characters."""


class FolderWriter(Protocol):
    """One is made for each folder."""

    format: str
    holds_discontinuous: bool
    configuration_file: str

    def files(self, document: Document, spelling: Spelling, chains: list[Chain]) -> dict[str, str]:
        """The text of each of the document's files, by suffix."""

    def configuration(self) -> str:
        """What the tool needs to open the documents so far."""


def check_folder(format: str, folder: Path | None) -> Path:
    is_file = folder and folder.suffix.lower() in (".ann", ".txt", ".xmi") and not folder.is_dir()
    if folder is None or str(folder) == "-" or is_file:
        raise SucreError(f"{format} is several files; name a folder for them, as in --out FOLDER/")
    return folder


def write_folder(
    documents: Iterable[Document],
    writer: FolderWriter,
    folder: Path | None,
    warn: Callable[[str], None],
    check: Callable[[Path], None] = lambda path: None,
) -> None:
    """`check` may refuse a file that would be replaced. What cannot be held is reported."""
    folder, stems, losses = check_folder(writer.format, folder), set[str](), Counter[str]()
    with folder_output(folder, [], check) as open_file:
        for document in documents:
            stem, spelling = file_stem(document.name, stems), Spelling(document)
            if document_name(stem) != document.name:
                warn(f"'{document.name[:60]}' is written as {stem}, and will load under that name.")
            chains = _chains(document, spelling, writer, losses, warn)
            for suffix, text in writer.files(document, spelling, chains).items():
                with open_file(stem + suffix) as out:
                    out.write(text)
        path, configuration = folder / writer.configuration_file, writer.configuration()
        if not path.exists():
            with open_file(path.name) as out:
                out.write(configuration)
        elif not path.is_file() or path.read_bytes() != configuration.encode():
            warn(f"{path} is left as it is, and may lack these documents' types.")
    if zeros := losses["zero"]:
        warn(f"left out {counted(zeros, 'zero')}, which {writer.format} cannot hold; conllu can")
    if blurred := losses["blurred"]:
        warn(
            f"{writer.format} cannot mark an edge at an empty node, or inside a contraction of one "
            f"letter, so the nearest characters are marked for {counted(blurred, 'markable')}."
        )


def _chains(
    document: Document,
    spelling: Spelling,
    writer: FolderWriter,
    losses: Counter[str],
    warn: Callable[[str], None],
) -> list[Chain]:
    """The entities, without the markables that the format cannot hold."""
    chains = []
    for rows in document.chains():
        chain: Chain = []
        for row in rows:
            ranges = spelling.ranges_of(spans := document.spans(row))
            if not ranges:
                losses["zero"] += 1
            elif ranges[1:] and not writer.holds_discontinuous:
                markable = f"{describe_markable(document, row)} is discontinuous"
                warn(f"left out {markable}, which {writer.format} cannot hold")
            else:
                losses["blurred"] += spelling.spans_of(ranges) != spans
                chain.append((row, ranges))
        chains.append(chain)
    return list(filter(None, chains))
