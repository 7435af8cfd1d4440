import io
from pathlib import Path

import pytest

from sucre.formats.registry import ReadOptions, read_documents, write_documents


@pytest.fixture(scope="session")
def sample():
    return lambda name: (Path(__file__).parent / "data" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text as a file called `input`."""
    path = tmp_path_factory.mktemp("formats") / "input"

    def read(text, warn=pytest.fail, **options):
        path.write_bytes(text.encode())
        return list(read_documents([path], ReadOptions(**options), warn))

    return read


@pytest.fixture(scope="session")
def write():
    def write(documents, format, warn=None):
        out = io.StringIO()
        write_documents(documents, format, out, warn)
        return out.getvalue()

    return write


@pytest.fixture(scope="session")
def entities():
    """A document's entities, each as the spans of its markables."""

    def entities(document):
        found = {}
        for row, entity in enumerate(document.entity_numbers()):
            found.setdefault(entity, []).append(document.spans(row))
        return sorted(map(sorted, found.values()))

    return entities
