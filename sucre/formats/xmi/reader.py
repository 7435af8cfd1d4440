"""Read UIMA XMI, from a file or from the zip in which INCEpTION exports a document."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError
from sucre.formats.source import Source, read_errors
from sucre.formats.standoff.document import build_document
from sucre.formats.standoff.files import DOCUMENT_SUFFIX, TYPE_SYSTEM, XMI
from sucre.formats.standoff.names import document_name
from sucre.formats.standoff.xml import Element, named, parse_xml, read_xml
from sucre.formats.xmi.cas import load_cas, supertypes_in
from sucre.formats.xmi.layers import annotations_in

_LANGUAGE = re.compile(r"[a-z]{2,3}(?=$|[-_])")


def read_xmi(source: Source) -> Iterator[Document]:
    if source.text is not None:
        raise SucreError("XMI is read from a file, and not from a pipe; name the file")
    if source.path.suffix.lower() == ".zip":
        yield from _read_archive(source)
        return
    root, beside = read_xml(source.path), source.path.with_name(TYPE_SYSTEM)
    supertypes = _supertypes(beside, beside.stat().st_mtime_ns) if beside.is_file() else {}
    yield from _documents(source, root, supertypes)


@lru_cache(maxsize=1)
def _supertypes(path: Path, modified: int) -> dict[str, str]:
    """Read once for the files of a folder."""
    return supertypes_in(read_xml(path))


def _read_archive(source: Source) -> Iterator[Document]:
    with read_errors(source.path, None):
        try:
            with ZipFile(source.path) as archive:
                yield from _archived_documents(source, archive)
        except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
            raise SucreError(f"{source.path}: cannot unpack it: {error}") from None


def _archived_documents(source: Source, archive: ZipFile) -> Iterator[Document]:
    def parsed(member: PurePosixPath) -> Element:
        with archive.open(members[member]) as file:
            return parse_xml(source.path / member.name, file)

    members = {PurePosixPath(each.filename): each for each in archive.infolist()}
    if PurePosixPath("exportedproject.json") in members:
        raise SucreError(
            f"{source.path}: this is a whole project, with each annotator's version of a document; "
            "unpack it, and load its folder curation or annotation"
        )
    files = sorted(
        each for each in members if each.suffix.lower() == ".xmi" and each.name[0] != "."
    )
    for member in files:
        beside = member.with_name(TYPE_SYSTEM)
        supertypes = supertypes_in(parsed(beside)) if beside in members else {}
        name = source.name if len(files) == 1 else document_name(str(member.with_suffix("")))
        own = replace(source, path=source.path / member.name, name=name)
        yield from _documents(own, parsed(member), supertypes)


def _documents(source: Source, root: Element, supertypes: dict[str, str]) -> Iterator[Document]:
    """INCEpTION may name a file after its annotator, but has the document's name as its title."""
    annotations = annotations_in(load_cas(source, root, supertypes))
    for document in build_document(source, annotations, XMI):
        for metadata in named(root, "DocumentAnnotation") + named(root, "DocumentMetaData"):
            if language := _LANGUAGE.match(metadata.get("language", "")):
                document.features["language"] = language[0]
            if DOCUMENT_SUFFIX.search(title := metadata.get("documentTitle", "")):
                title = DOCUMENT_SUFFIX.sub("", title).replace("%20", " ")
                document.features["title"] = document_name(title)
        yield document
