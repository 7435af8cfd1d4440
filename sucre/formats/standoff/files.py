"""Finding stand-off documents among files: which file stands for each, and under what name."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from sucre.formats.standoff.names import document_name

BRAT, XMI, WEBANNO, MMAX2 = STANDOFF_FORMATS = ("brat", "xmi", "webanno", "mmax2")
BRAT_CONFIGURATION, TYPE_SYSTEM = "annotation.conf", "TypeSystem.xml"
DOCUMENT_SUFFIX = re.compile(r"(?<=.)\.(txt|xmi|xml|tsv|conllu?|json|html|pdf|ann|tcf)$", re.I)
"""INCEpTION knows a document by the whole name of the file that it was imported from."""

_BY_SUFFIX = {".xmi": XMI, ".mmax": MMAX2}
_OPENINGS = {
    WEBANNO: re.compile(r"[^!-~]*+#FORMAT=WebAnno"),
    XMI: re.compile(r"[^!-~]*+(<\?.*?\?>|<!--.*?-->|\s)*+<xmi:XMI\b", re.DOTALL),
}
_OPENING_BYTES = 2_000
_COMPANIONS = {
    BRAT: re.compile(r".*\.conf"),
    XMI: re.compile(r".*typesystem.*\.xml|initial_cas\..*"),
    WEBANNO: re.compile(r"initial_cas\..*"),
    MMAX2: re.compile(r".*\.(xml|dtd|xsl|bak)"),
}
"""The files that go with a format's documents, but are none."""


class StandoffFile(NamedTuple):
    format: str
    name: str
    folder: Path | None
    """The one that the user named, if it was found in one."""


def beside(path: Path, suffix: str) -> Path | None:
    """The file of the same name with this suffix, if there is one."""
    candidates = (path.with_suffix(each) for each in (suffix, suffix.upper()) if path.name)
    return next((each for each in candidates if os.path.isfile(each)), None)  # noqa: PTH113


def opening_format(opening: str) -> str | None:
    """The format that a file's beginning announces. Without its NULs, UTF-16 reads as ASCII."""
    opening = opening[:_OPENING_BYTES].replace("\0", "")
    return next((name for name, pattern in _OPENINGS.items() if pattern.match(opening)), None)


def standoff_format(path: Path) -> str | None:
    """Told without decoding the file, since XML may be in any encoding. A pipe is left unread."""
    suffix = path.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in (".txt", ".ann") and beside(path, ".txt") and beside(path, ".ann"):
        return BRAT
    with suppress(OSError, BadZipFile):
        if suffix == ".zip" and path.is_file():
            with ZipFile(path) as archive:
                names = [name.lower() for name in archive.namelist()]
            is_export = any(each.endswith((".xmi", "exportedproject.json")) for each in names)
            return XMI if is_export else None
        if path.is_file():
            with path.open("rb") as file:
                return opening_format(file.read(_OPENING_BYTES).decode("latin-1"))
    return None


def find_standoff(
    files: Mapping[Path, Path | None], format: str | None
) -> dict[Path, StandoffFile | None]:
    """The files that stand for a document; and with None, those that only go with one.

    `files` has the folder in which each was found, or None if it was named itself.
    """
    if format and format not in STANDOFF_FORMATS:
        return {}
    formats = {path: standoff_format(path) for path in files}
    present = {*filter(None, formats.values()), *filter(None, [format])}
    brat_folders = {
        path.parent
        for path, its_format in formats.items()
        if its_format == BRAT or path.name == BRAT_CONFIGURATION
    }
    found: dict[Path, StandoffFile | None] = {}
    for path, folder in files.items():
        own, suffix = formats[path], path.suffix.lower()
        if not own and suffix == ".txt" and (format == BRAT or path.parent in brat_folders):
            own = BRAT
        if not own and (format, suffix) in ((BRAT, ".ann"), (WEBANNO, ".tsv")):
            own = format
        is_companion = any(_COMPANIONS[each].fullmatch(path.name.lower()) for each in present)
        if (len(files) > 1 and is_companion and (not own or path.stem == "INITIAL_CAS")) or (
            own == BRAT and suffix == ".txt" and beside(path, ".ann") in files
        ):
            found[path] = None
        elif chosen := (format or own) if folder is None else format in (None, own) and own:
            found[path] = StandoffFile(chosen, _name(path), folder)
    return found | _named_apart({path: each for path, each in found.items() if each})


def _name(path: Path) -> str:
    """INCEpTION exports a project as `annotation/DOCUMENT/USER.tsv`."""
    folder = Path(os.path.abspath(path)).parent  # noqa: PTH100 (a link keeps its own name)
    if folder.parent.name in ("annotation", "curation") and DOCUMENT_SUFFIX.search(folder.name):
        return document_name(DOCUMENT_SUFFIX.sub("", folder.name))
    return document_name(path.stem)


def _named_apart(files: dict[Path, StandoffFile]) -> dict[Path, StandoffFile]:
    """Those that share a name get their paths, and their suffixes too if it takes that."""
    sharing = defaultdict(list)
    for path, file in files.items():
        sharing[file.name].append(path)
    renamed = {}
    for paths in (each for each in sharing.values() if len(each) > 1):
        inside = _relative(paths)
        stems = Counter(each.with_suffix("") for each in inside)
        for path, each in zip(paths, inside, strict=True):
            name = each if stems[each.with_suffix("")] > 1 else each.with_suffix("")
            renamed[path] = files[path]._replace(name=name.as_posix())
    return renamed


def _relative(paths: Sequence[Path]) -> list[Path]:
    """To the deepest folder that holds them all."""
    whole = [Path(os.path.abspath(each)) for each in paths]  # noqa: PTH100
    common = os.path.commonpath([each.parent for each in whole])
    return [each.relative_to(common) for each in whole]
