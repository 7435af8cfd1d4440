import shutil
from pathlib import Path

import pytest

from sucre import SucreError
from sucre.formats.registry import ReadOptions, read_documents, text_format
from sucre.formats.text.gap import read_gap
from sucre.formats.text.marked import MarkedText

DATA = Path(__file__).parents[1] / "data"
TABLE = (DATA / "pronouns.tsv").read_text("utf-8")
RECORDS = [
    MarkedText(
        "case-1", "Zoë Hart met Ann, and she smiled.", [(22, 25, "1"), (0, 8, "1"), (13, 16, "3")]
    ),
    MarkedText("case-2", '"No," he told Bo and Tom.', [(6, 8, "1"), (14, 16, "2"), (21, 24, "3")]),
]


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "gap.tsv").write_bytes(text.encode())
        return [tmp_path / "gap.tsv"]

    return save


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.rstrip(),
        "\n" + TABLE.replace("\n", "\n\n"),
        TABLE.replace("TRUE", "True").replace("FALSE", "False"),
        TABLE.replace("\tURL", "").replace("\tnone", ""),
        TABLE.replace('"No," he told Bo and Tom.', '"""No,"" he told Bo and Tom."'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text, save):
    assert text_format(save(text), ReadOptions()) == "gap"
    assert list(read_gap(save(text))) == RECORDS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t22\t", "\t21\t", ":2: Pronoun is 'she', but at Pronoun-offset 21 the text has ' sh'"),
        ("\t14\t", "\t999\t", ":3: A is 'Bo', but at A-offset 999 the text has ''"),
        ("\t13\t", "\t-1\t", ":2: B-offset is '-1', not a whole number"),
        ("TRUE", "maybe", ":2: A-coref is 'maybe', not TRUE or FALSE"),
        ("\tBo\t", "\t\t", ":3: A is empty"),
        ("B-coref", "Label", ":1: the header lacks GAP's columns B-coref"),
        ("URL", "text", ":1: two columns are named Text"),
        (TABLE.partition("\n")[2], "", ": the file holds no words"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message, save):
    with pytest.raises(SucreError, match=f"gap.tsv{message}"):
        list(read_gap(save(TABLE.replace(old, new))))


def test_a_folder_is_recognised_unless_it_holds_another_corpus(save, tmp_path):
    save(TABLE)
    (tmp_path / "README.md").write_text("Pronouns (1)\n")
    assert text_format([tmp_path], ReadOptions()) == "gap"
    shutil.copy(DATA / "story.conll", tmp_path / "story.gold_conll")
    assert text_format([tmp_path], ReadOptions()) is None
    warnings = []
    assert list(read_documents([tmp_path], ReadOptions(), warnings.append))
    assert any("gap.tsv: only `sucre load` reads GAP" in each for each in warnings)


def test_other_tables_are_not_taken_for_it():
    assert text_format([DATA / "tables"], ReadOptions()) is None


@pytest.mark.parametrize("format", [None, "gap"])
def test_other_commands_say_that_only_load_reads_it(format, save):
    with pytest.raises(SucreError, match="only `sucre load` reads"):
        list(read_documents(save(TABLE), ReadOptions(format), pytest.fail))
