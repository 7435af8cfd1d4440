import numpy as np
import pytest

from sucre.corpus.document import NO_ROW, Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess import resources

PARSED = "string upos head deprel feats"


def _read(text, columns=PARSED, spans=None):
    """A bare document: a sentence a line, a word's columns joined by "/", heads from 1.

    `spans` are (begin, end) or markables; by default the whole text is one.
    """
    names, rows = columns.split(), []
    lines = [line.split() for line in text.strip().splitlines()]
    for sentence, tokens in enumerate(lines):
        start = len(rows)
        for position, token in enumerate(tokens, 1):
            row = {k: v for k, v in zip(names, token.split("/"), strict=False) if v != "_"}
            head = int(row.pop("head", 0))
            governor = start + head - 1 if head else NO_ROW
            rows.append({**row, "sentence": sentence, "position": position, "governor": governor})
    words = Table(len(rows), {"empty": np.array([row["string"] == "∅" for row in rows], bool)})
    for name in ("sentence", "position", "governor"):
        words[name] = integers(row[name] for row in rows)
    for name in set(names) - {"head"}:
        words[name] = objects(row.get(name) for row in rows)
    spans = [(0, len(rows) - 1)] if spans is None else spans
    sentences = Table(len(lines), {"paragraph": np.zeros(len(lines), int)})
    return Document("d", Table(1), sentences, words, markable_table(Markable(*s) for s in spans))


@pytest.fixture(scope="session")
def read():
    return _read


@pytest.fixture
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv(resources.VARIABLE, str(tmp_path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    return write
