"""The container of a model file: a zip of JSON, arrays and text. Reading it runs no code."""

import json
import zlib
from hashlib import file_digest, sha256
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from sucre.corpus.errors import SucreError

FORMAT = 2
"""The second adds schemes, corpora, attention and packed weights. The first is read as it is."""
MAX_BYTES = 2 * 1024**3

_STATE, _MANIFEST = "model.json", "manifest.json"
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


class ModelBytes(NamedTuple):
    """A model file that is held in memory. Messages call it by its name."""

    name: str
    data: bytes

    def __str__(self) -> str:
        return self.name


def digest(file: Path | ModelBytes) -> str:
    with BytesIO(file.data) if isinstance(file, ModelBytes) else file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def write_archive(state: dict[str, Any], out: IO[bytes]) -> None:
    """The same state always gives the same bytes."""
    members: dict[str, bytes] = {}

    def as_member(value: object) -> dict[str, str]:
        name = f"{len(members)}.{'npy' if isinstance(value, np.ndarray) else 'bin'}"
        if isinstance(value, np.ndarray):
            np.save(buffer := BytesIO(), value, allow_pickle=False)
            value = buffer.getvalue()
        if not isinstance(value, bytes):
            raise TypeError(f"a model cannot hold {value!r}")
        members[name] = value
        return {"$member": name}

    members[_STATE] = json.dumps(state, default=as_member, indent=1, ensure_ascii=False).encode()
    checksums = {name: sha256(data).hexdigest() for name, data in members.items()}
    manifest = json.dumps({"format": FORMAT, "sha256": checksums}, indent=1).encode()
    with ZipFile(out, "w") as archive:
        for name, data in {_MANIFEST: manifest, **members}.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)


def read_archive(path: Path | ModelBytes) -> dict[str, Any]:
    try:
        with ZipFile(BytesIO(path.data) if isinstance(path, ModelBytes) else path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise SucreError(f"{path}: a model may unpack to {MAX_BYTES >> 30} GB at most")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise SucreError(
                    f"{path} has model format {manifest['format']}, from a newer release of SUCRE; "
                    f"this one reads up to {FORMAT}. Upgrade SUCRE to use it"
                )
            members = {name: archive.read(name) for name in manifest["sha256"]}
        for name, data in members.items():
            if sha256(data).hexdigest() != manifest["sha256"][name]:
                raise SucreError(f"{path} was altered after training: {name} fails its checksum")
        return dict(json.loads(members[_STATE], object_hook=lambda node: _restore(node, members)))
    except (*_ZIP_ERRORS, LookupError, TypeError, ValueError):
        raise SucreError(f"{path} is not a SUCRE model, or is truncated or damaged") from None


def _restore(node: dict[str, Any], members: dict[str, bytes]) -> Any:
    if node.keys() != {"$member"}:
        return node
    data = members[node["$member"]]
    return np.load(BytesIO(data), allow_pickle=False) if node["$member"].endswith(".npy") else data
