"""The files of an MMAX2 project, as its .mmax file and common_paths.xml name them."""

import os
from collections.abc import Iterator
from glob import escape
from pathlib import Path
from typing import NamedTuple

from sucre.corpus.errors import SucreError
from sucre.formats.source import Source, read_errors
from sucre.formats.standoff.xml import Element, named, read_xml

_COMMON_PATHS = "common_paths.xml"
_USUAL_FOLDERS = {"basedata": "Basedata", "markable": "Markables", "scheme": "Schemes"}


class Level(NamedTuple):
    name: str
    markables: Path
    scheme: Path | None


class Project:
    """A file that it names must lie in its own folder, or in the one that the user named."""

    def __init__(self, source: Source) -> None:
        self._source, self._folder = source, source.path.parent
        self._root = read_xml(source.path)
        common = self._existing(_COMMON_PATHS)
        self._common = self._root if common is None else read_xml(common)

    def words(self) -> Path:
        if not (name := _text(self._root, "words")):
            raise SucreError(
                f"{self._source.path}: it has no <words>; name the .mmax file of an MMAX2 project"
            )
        if path := self._file("basedata", name):
            return path
        folder = _text(self._common, "basedata_path") or _USUAL_FOLDERS["basedata"]
        raise SucreError(f"{self._source.path}: its words, {name}, are not in {folder}")

    def levels(self) -> Iterator[Level]:
        """In a file name, `$` stands for the project's. Undeclared levels are found by name."""
        stem = self._source.path.stem
        declared = named(self._root, "level") or named(self._common, "level")
        for level in declared:
            name = (level.text or "").strip().replace("$", stem)
            if path := self._file("markable", name):
                scheme = self._file("scheme", level.get("schemefile", ""))
                yield Level(level.get("name") or path.stem, path, scheme)
            else:
                example = f"{name} of {self._source.path}"
                self._source.selection.remark("Levels whose file is missing", example)
        pattern = f"[Mm]arkables/{escape(stem)}_*_level.xml"
        for each in () if declared else sorted(self._folder.glob(pattern)):
            name = each.name.removeprefix(f"{stem}_").removesuffix("_level.xml")
            is_anothers = "_" in name and any(
                (self._folder / f"{stem}_{name[:end]}.mmax").exists() for end in range(len(name))
            )
            if not is_anothers and (path := self._file("markable", each.name)):
                yield Level(name, path, None)

    def _file(self, kind: str, name: str) -> Path | None:
        stated = _text(self._common, f"{kind}_path")
        folders = [stated] if stated else [".", _USUAL_FOLDERS[kind]]
        return next(filter(None, (self._existing(f"{each}/{name}") for each in folders)), None)

    def _existing(self, name: str) -> Path | None:
        """Projects are often made on Windows, so backslashes will do, and case need not match."""
        name = name.replace("\\", "/")
        self._check_inside(self._folder / name, name)
        path = self._folder
        with read_errors(self._source.path, None):
            for part in Path(name).parts:
                if not (path / part).exists() and path.is_dir():
                    alike = (p.name for p in path.iterdir() if p.name.lower() == part.lower())
                    part = next(alike, part)
                path = path / part
            self._check_inside(path, name)
            return path if path.is_file() else None

    def _check_inside(self, path: Path, name: str) -> None:
        allowed = self._source.folder or self._folder
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(allowed)):
            raise SucreError(
                f"{self._source.path}: its project names {name[:200]}, which is outside {allowed}; "
                "load a folder that holds both, or move the file"
            )


def _text(root: Element, tag: str) -> str:
    return next(((each.text or "").strip() for each in named(root, tag)), "")
