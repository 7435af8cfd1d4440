"""Parsing XML in the encoding that it declares, without fetching or expanding anything."""

import re
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from sucre.corpus.errors import FileError, SucreError
from sucre.formats.source import XML_BYTES, read_errors

Element: TypeAlias = Any
"""One of lxml's, which is imported only when a file needs it."""

_VERSION_1_1 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml\s+version=["']1\.1""")
_CONTROL_REFERENCE = re.compile(
    rb"&#([1-8]|1[124-9]|2[0-9]|3[01]|x0*[1-8bcef]|x0*1[0-9a-f]);", re.I
)
_NO_ENTITIES = "entities are never expanded; write the characters themselves"


def read_xml(path: Path) -> Element:
    with read_errors(path, None), path.open("rb") as file:
        return parse_xml(path, file)


def parse_xml(name: object, file: BinaryIO | Any) -> Element:
    """The root element. Messages call the file `name`."""
    from lxml import etree

    data = bytearray()
    while block := file.read(1 << 20):
        data += block
        if len(data) > XML_BYTES:
            raise SucreError(f"{name}: the limit for an XML file is {XML_BYTES:,} bytes")
    if not (content := bytes(data).lstrip()):
        raise SucreError(f"{name}: the file is empty")
    if _VERSION_1_1.match(content):  # which has control characters, but libxml2 knows only 1.0
        content = _CONTROL_REFERENCE.sub(b"&#32;", content)
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # XMI has a whole text in one attribute
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())
        if "encoding" in cause.lower() or "UTF-8" in cause:
            cause += '; name its encoding in its first line: <?xml version="1.0" encoding="…"?>'
        raise FileError(name, error.lineno or 1, f"not well-formed XML: {cause}") from None
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        raise SucreError(f"{name}: it declares the entity '{entity.name}', but {_NO_ENTITIES}")
    for warning in parser.error_log.filter_types(etree.ErrorTypes.WAR_UNDECLARED_ENTITY):
        raise FileError(name, warning.line, f"{warning.message.strip()}: {_NO_ENTITIES}")
    return root


def local_name(element: Element) -> str:
    """Its tag, without the namespace."""
    return str(element.tag).rpartition("}")[2]


def named(root: Element, tag: str) -> list[Element]:
    """The elements with this tag, in any namespace."""
    return list(root.iter(f"{{*}}{tag}"))
