"""A damaged file is refused with a message, or gives documents that can be written and read."""

import pytest

from sucre.corpus.errors import SucreError
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.tables_files import LEVELS
from sucre.preprocess.prepare import prepare
from tests.formats.test_properties import NAMED
from tests.mutations import mutations

SCRAPS = [
    *'()[]{}|-_*#=.,:"\t\n \\²\u2028\xa0',
    *("0", "-1", "1.1", "1-2", "9" * 20, "1e999", "null", "Entity=", "(e1[1/2]", "[0/0]"),
]
TABLES = [f"tables/{level}.tsv" for level in LEVELS]
TREES = "( (S (NP (NNP Ada))\n  (VP (VBD sold) (NP (-NONE- *)))))\n\n(TOP (S (NP (PRP It))))\n"


@pytest.mark.parametrize(
    "name",
    [
        "story.conllu",
        "story.conll",
        "named.conll",
        "story.semeval",
        "story.jsonl",
        "a.ptb",
        *TABLES,
    ],
)
def test_damaged_files(sample, read, write, tmp_path, name):
    (tmp_path / "tables").mkdir()
    for table in TABLES if name in TABLES else ():
        (tmp_path / table).write_text(sample(table), "utf-8")
    options = ReadOptions(columns=NAMED if name == "named.conll" else None, skip_invalid=True)
    notes, accepted = [], 0
    for text in mutations(TREES if name == "a.ptb" else sample(name), SCRAPS, 80):
        (tmp_path / name).write_text(text, "utf-8")
        try:
            documents = list(read_documents([tmp_path], options, notes.append))
        except SucreError as error:
            assert str(tmp_path) in str(error)
            continue
        accepted += 1
        again = read(write([prepare(each, "en") for each in documents], "conllu", notes.append))
        assert [len(each.words) for each in again] == [len(each.words) for each in documents]
    assert 0 < accepted < 80
