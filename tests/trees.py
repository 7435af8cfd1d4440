"""Documents from Penn Treebank brackets."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sucre.formats.registry import ReadOptions, read_documents


def read_text(text, name="trees.ptb", columns=None):
    with TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(text.encode())
        [document] = read_documents([path], ReadOptions(columns=columns), print)
    return document


def read_bits(text):
    """A sentence on each line, and each word as form/tag/bit."""
    sentences = ["\n".join(line.split()).replace("/", "\t") for line in text.strip().splitlines()]
    return read_text("\n\n".join(sentences), "bits.conll", "form,xpos,parse")
