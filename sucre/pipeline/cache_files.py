"""The feature cache on disk: a file for each document, holding arrays and no code."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sucre.corpus.table import Array
from sucre.fdl.vectorized.values import Strings

DOCUMENT_BYTES = 64_000_000
FOLDER_BYTES = 2_000_000_000

_SUFFIX = ".sucre-values"
_ALIGNMENT = 8


class Known(NamedTuple):
    """A feature's values so far. Features that were asked for the same links share one array."""

    links: Array
    """A code for each link, in rising order."""
    values: Array


class CacheFile:
    """A file that is missing or damaged holds nothing."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name, self._path = name, folder / f"{name}{_SUFFIX}"
        self.strings, self.changed = Strings(), False
        self._features: dict[str, Known] = {}
        self._used: set[str] = set()
        with suppress(OSError):
            content = self._path.read_bytes()
            if content[:-4] and content[-4:] == zlib.crc32(content[:-4]).to_bytes(4):
                self._parse(content)
            self._path.touch()

    def get(self, fingerprint: str) -> Known | None:
        self._used.add(fingerprint)
        return self._features.get(fingerprint)

    def put(self, fingerprint: str, known: Known) -> None:
        self._features[fingerprint], self.changed = known, True

    def has_room(self) -> bool:
        """What this visit has not asked for makes way first."""
        if self._size() > DOCUMENT_BYTES:
            self._features = {k: v for k, v in self._features.items() if k in self._used}
        return self._size() <= DOCUMENT_BYTES

    def _arrays(self) -> dict[int, Array]:
        return {id(array): array for known in self._features.values() for array in known}

    def _size(self) -> int:
        return sum(array.nbytes for array in self._arrays().values())

    def _parse(self, content: bytes) -> None:
        start = content.index(b"\n") + 1
        index, arrays = json.loads(content[:start]), []
        for dtype, size in index["arrays"]:
            start += -start % _ALIGNMENT
            arrays.append(np.frombuffer(content, dtype, size, start))
            start += arrays[-1].nbytes
        self.strings.encode(index["strings"])
        self._features = {k: Known(arrays[a], arrays[b]) for k, (a, b) in index["features"].items()}

    def write(self) -> int:
        """Returns the size of the file."""
        arrays = self._arrays()
        places = {key: place for place, key in enumerate(arrays)}
        codes = [each.values for each in self._features.values() if each.values.dtype == np.int32]
        count = 1 + max((int(each.max(initial=-1)) for each in codes), default=-1)
        index = {
            "arrays": [(array.dtype.str, len(array)) for array in arrays.values()],
            "features": {k: [places[id(a)] for a in known] for k, known in self._features.items()},
            "strings": self.strings.decode(np.arange(count)).tolist(),
        }
        content = bytearray(f"{json.dumps(index)}\n".encode())
        for array in arrays.values():
            content += bytes(-len(content) % _ALIGNMENT) + array.tobytes()
        content += zlib.crc32(content).to_bytes(4)
        _make_folder(self._path.parent)
        draft = self._path.with_stem(f"{self.name}.{os.getpid()}")
        draft.write_bytes(content)
        draft.replace(self._path)
        return len(content)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def trim(folder: Path) -> None:
    """Remove the files that were used longest ago, until the rest fit."""
    files, total = [(file.stat(), file) for file in folder.glob(f"*{_SUFFIX}")], 0
    for status, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
        if (total := total + status.st_size) > FOLDER_BYTES:
            file.unlink(missing_ok=True)
