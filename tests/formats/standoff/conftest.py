import pytest

from sucre.formats.registry import ReadOptions, read_documents


@pytest.fixture
def notes():
    return []


@pytest.fixture
def load(tmp_path, notes):
    """Write these files into a folder, and read it, or only the file named `path`."""

    def load(files, path="", **options):
        for name, content in files.items():
            (file := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents([tmp_path / "in" / path], ReadOptions(**options), notes.append))

    return load


@pytest.fixture(scope="session")
def chains():
    """A document's entities, each as the words of its markables."""
    return lambda document: [list(map(document.text, rows)) for rows in document.chains()]
