"""Link features that are computed once, whichever command, fold or variant asks for them again.

A value is kept for each link. So when a new pruner or sample asks for other links, only the links
that are new are computed.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sucre.corpus.progress import Progress
from sucre.corpus.table import Array
from sucre.execution.workers import ALONE, Workers
from sucre.fdl.tree import M1, M2, Node
from sucre.fdl.vectorized.evaluator import Evaluator, Frame, link_frame
from sucre.fdl.vectorized.values import NONE, Strings
from sucre.pipeline.cache_files import FOLDER_BYTES, CacheFile, Known, trim
from sucre.pipeline.fingerprints import Fingerprints

_NO_LINKS = np.zeros(0, dtype=np.int64)


@contextmanager
def cached_features(
    folder: Path | None, progress: Progress, workers: Workers = ALONE
) -> Iterator["FeatureCache"]:
    """Inside it, every evaluator's link features go through the folder. None turns that off."""
    if folder and workers != ALONE:
        progress.note("The feature cache is not used with --jobs or --scheduler.")
        folder = None
    cache = FeatureCache(folder or Path(), progress)
    token = link_frame.set(cache.frame if folder else Frame)
    try:
        yield cache
    finally:
        link_frame.reset(token)
        cache.close()
    if cache.computed or cache.reused:
        progress.note(f"Feature values: {cache.computed:,} computed, {cache.reused:,} reused.")


class FeatureCache:
    """One document is in memory at a time."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self.computed = self.reused = 0
        """Counts of feature values."""
        self._folder, self._progress = folder, progress
        self._visit: tuple[Evaluator, Fingerprints, CacheFile] | None = None
        self._writable = True
        self._sizes: dict[str, int] = {}

    def frame(self, evaluator: Evaluator, size: int, variables: dict[Node, Array]) -> Frame:
        if not self._visit or self._visit[0] is not evaluator:
            fingerprints = Fingerprints(evaluator.rows.tables)
            if self._visit and self._visit[2].name == fingerprints.structure:
                file = self._visit[2]
            else:
                self._save()
                file = CacheFile(self._folder, fingerprints.structure)
            self._visit = evaluator, fingerprints, file
        return _CachedFrame(Frame(evaluator, size, variables), self, *self._visit[1:])

    def _save(self) -> None:
        if not (self._visit and (file := self._visit[2]).changed and self._writable):
            return
        if file.name in self._sizes or sum(self._sizes.values()) < FOLDER_BYTES:
            try:
                self._sizes[file.name] = file.write()
            except OSError as error:
                self._writable = False
                self._progress.note(f"Features are not kept in {self._folder}: {error.strerror}.")

    def close(self) -> None:
        self._save()
        if self.computed:
            with suppress(OSError):  # another command may be trimming it too
                trim(self._folder)


def _translate(codes: Array, source: Strings, target: Strings) -> Array:
    present = np.flatnonzero(np.bincount(codes + 1)[1:])
    table = np.full(int(codes.max(initial=NONE)) + 2, NONE)
    table[present] = target.encode(source.decode(present))
    return np.asarray(table[codes])


def _narrowed(numbers: Array) -> Array:
    """Most are small counts, which fit a quarter of the room."""
    with np.errstate(over="ignore"):
        narrow = numbers.astype(np.float16)
    return narrow if np.array_equal(narrow, numbers, equal_nan=True) else numbers


class _Request:
    """A frame's links, looked up among those that some features have values for."""

    def __init__(self, frame: Frame, codes: Array, known: Array) -> None:
        self._frame, self.known = frame, known
        self.rows = np.searchsorted(known, codes)
        self.links, self.order = known, _NO_LINKS
        self.lacking = np.flatnonzero(np.append(known, NONE)[self.rows] != codes)
        if len(self.lacking):
            joined = np.append(known, codes[self.lacking])
            self.links, self.order = np.unique(joined, return_index=True)
            self.rows = np.searchsorted(self.links, codes)

    @cached_property
    def lacking_frame(self) -> Frame:
        if len(self.lacking) == self._frame.size:
            return self._frame
        ends = {end: rows[self.lacking] for end, rows in self._frame.variables.items()}
        return Frame(self._frame.evaluator, len(self.lacking), ends)


class _CachedFrame(Frame):
    """What speaks of entities changes with every decision, and is always computed."""

    def __init__(
        self, plain: Frame, cache: FeatureCache, fingerprints: Fingerprints, file: CacheFile
    ) -> None:
        super().__init__(plain.evaluator, plain.size, plain.variables)
        self._plain, self._cache, self._fingerprints, self._file = plain, cache, fingerprints, file
        count = len(plain.evaluator.document.markables)
        self._codes = plain.variables[M2].astype(np.int64) * count + plain.variables[M1]
        self._requests: dict[int, _Request] = {}
        self._served: dict[Node, Array] = {}

    def __getitem__(self, node: Node) -> Any:
        if node.uses_entities or not node.type.is_value or not self.size:
            return self._plain[node]
        if node not in self._served:
            self._served[node] = self._serve(node)
        return self._served[node]

    @cached_property
    def _may_grow(self) -> bool:
        return self._file.has_room()

    def _serve(self, node: Node) -> Array:
        fingerprint = self._fingerprints.feature(node)
        known = self._file.get(fingerprint)
        links = known.links if known else _NO_LINKS
        if id(links) not in self._requests:
            self._requests[id(links)] = _Request(self._plain, self._codes, links)
        request = self._requests[id(links)]
        if known is None or len(request.lacking):
            if not self._may_grow:
                self._cache.computed += self.size
                return np.asarray(self._plain[node])
            values = self._stored(node, request.lacking_frame[node])
            values = np.append(known.values, values) if known else values
            self._file.put(fingerprint, known := Known(request.links, values[request.order]))
        self._cache.computed += len(request.lacking)
        self._cache.reused += self.size - len(request.lacking)
        return self._restored(node, known.values[request.rows])

    def _stored(self, node: Node, values: Array) -> Array:
        if node.type.is_string:
            return _translate(values, self.evaluator.strings, self._file.strings).astype(np.int32)
        return _narrowed(values) if node.type.kind == "number" else values

    def _restored(self, node: Node, values: Array) -> Array:
        if node.type.is_string:
            return _translate(values, self._file.strings, self.evaluator.strings)
        return values.astype(np.float64) if node.type.kind == "number" else values
