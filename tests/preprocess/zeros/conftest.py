import pytest

from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.prepare import prepare
from tests.pro_drop import sentence


@pytest.fixture
def parsed(tmp_path):
    """A prepared document of these sentences, each with its rows between semicolons."""

    def read(*sentences, language="es"):
        text = "".join(sentence(n, each.split(";")) for n, each in enumerate(sentences))
        path = tmp_path / "text.conllu"
        path.write_text(f"# global.Entity = eid-etype-head-other\n{text}", "utf-8")
        (document,) = read_documents([path], ReadOptions(), print)
        return prepare(document, language)

    return read
