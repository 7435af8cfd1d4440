"""The bare tables and the files of outside features are read by the same rules."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.errors import FileError
from sucre.formats.source import Source
from sucre.formats.spreadsheet import read_sheet
from sucre.formats.tables.features import read_features
from sucre.formats.tables.sheet import read_table


def as_word_table(path):
    sheet = read_table(Source(path), "word")
    return list(zip(sheet.lines, *sheet.columns.values(), strict=True))


def as_features(path):
    sheet = read_sheet(path, ["word_id"])
    columns = ([cell or "" for cell in sheet.values(name, "text")] for name in sheet.columns)
    return list(zip(sheet.lines.tolist(), *columns, strict=True))


both_readers = pytest.mark.parametrize("rows", [as_word_table, as_features])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("delimited")

    def write(text, name="word.tsv"):
        (folder / name).write_bytes(text.encode())
        return folder / name

    return write


# Each file, and its rows with their lines.
FILES = {
    "title": ("Words by word_id\n\nword_id,string\n1,a\n", [(4, "1", "a")]),
    "title with other separators": ("May, 2024\nword_id;string\n1;a,b\n", [(3, "1", "a,b")]),
    "title that names the ids": ("word_id,,\n,,\nword_id,string\n1,a\n", [(4, "1", "a")]),
    "title with a date": ("word_id;1 May\nword_id;string\n1;a\n", [(3, "1", "a")]),
    "many blank lines": ("\n" * 30 + "word_id,string\n1,a\n", [(32, "1", "a")]),
    "bars": ("word_id|string\n1|a;b\n", [(2, "1", "a;b")]),
    "spaces for tabs": ('word_id  string\n1  "\n2 ,\n', [(2, "1", '"'), (3, "2", ",")]),
    "tabs after the last cell": ('word_id,"string"\t\t\n1,"a"\t\t\n', [(2, "1", "a")]),
    "spaces after quotes": ('"word_id" , "string"\n1 , a\n', [(2, "1", "a")]),
    "header on two lines": ('word_id,"string\n"\n1,a\n', [(3, "1", "a")]),
    "index of a data frame": ('\tword_id\tstring\n0\t1\t"a\nb"\n', [(2, "1", "a\nb")]),
    "index, and a number after a cell of two lines": (
        '\tword_id\tstring\tx\ty\n0\t1\t"a\nb"\t2\tc\t\t\n',
        [(2, "1", "a\nb", "2", "c")],
    ),
    "quotation marks before a trimmed line": (
        'word_id\tstring\tx\ty\na\t"\tb\tc\nd\t"\n',
        [(2, "a", '"', "b", "c"), (3, "d", '"', "", "")],
    ),
    "trimmed lines": (
        "word_id\tstring\tx\n1\ta\n2\tb\tc\n",
        [(2, "1", "a", ""), (3, "2", "b", "c")],
    ),
    "a quotation mark": ('word_id\tstring\n1\t"\n2\ta\n', [(2, "1", '"'), (3, "2", "a")]),
    "two quotation marks": (
        'word_id\tstring\n1\t"\n2\ta\n3\t"\n',
        [(2, "1", '"'), (3, "2", "a"), (4, "3", '"')],
    ),
    "quotation marks before text ids": (
        'string\tword_id\n"Hi\ta\nyou"\tb\n',
        [(2, '"Hi', "a"), (3, 'you"', "b")],
    ),
    "quotation marks at an empty node": (
        'word_id\tstring\n1\t"\n1.1\t"\n',
        [(2, "1", '"'), (3, "1.1", '"')],
    ),
    "quotation marks in trimmed lines": (
        'word_id\tstring\tx\n1\t"\n2\t"\n',
        [(2, "1", '"', ""), (3, "2", '"', "")],
    ),
    "a quotation mark and its lemma": ('word_id\tstring\tx\n1\t"\t"\t\n', [(2, "1", '"', '"')]),
    "a tab in quotes": ('word_id\tstring\tx\n1\t"a\tb"\t\n', [(2, "1", "a\tb", "")]),
    "a tab in quotes and a quotation mark": (
        'word_id\tx\tstring\n1\t"a\tb"\t"\n',
        [(2, "1", "a\tb", '"')],
    ),
    "a line break between tabs": (
        'word_id\tstring\n1\t"a\n\tb"\n2\tc\n',
        [(2, "1", "a\n\tb"), (4, "2", "c")],
    ),
    "a line that starts with a number": (
        'word_id,string\n1,"In\n2019, too"\n2,c\n',
        [(2, "1", "In\n2019, too"), (4, "2", "c")],
    ),
    "a long cell": (f'word_id\tstring\n1\t"{"a" * 200_000}"\n', [(2, "1", "a" * 200_000)]),
    "an escaped formula": ("word_id,string\n1,'=A1\n2,'s\n", [(2, "1", "=A1"), (3, "2", "'s")]),
}


@both_readers
@pytest.mark.parametrize("kind", FILES)
def test_both_commands_read(file, rows, kind):
    text, expected = FILES[kind]
    assert rows(file(text)) == expected


@both_readers
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('word_id,string\n1,a\n2,"\n3,"\n', 3, "a quotation runs into the next row"),
        ('string;word_id\n";a\n";b\n', 2, "a quotation runs into the next row"),
        ('word_id|string\na|"Hi\nb|"\n', 2, "a quotation runs into the next row"),
        ('word_id,string\n1,"a"b\n', 2, 'double each "'),
        ('Title\nword_id,string\n1,"a\nb"\n2,c,d\n', 5, "3 columns, .* on line 2 has 2"),
        ("word_id,string,x\n1,a\n", 2, "2 columns"),
        ("word_id\tstring\tx\n1\ta\n2\tb\t\n", 2, "2 columns"),
        ('word_id\tstring\n1\t"\n2\ta\tb\n3\t"\n', 3, "3 columns"),
        ("word_id string\n1 New York\n", 2, "3 columns"),
        ("word_id,,string\n1,,a\n2,b,c\n", 3, "a column with no name"),
    ],
)
def test_both_commands_refuse(file, rows, text, line, cause):
    with pytest.raises(FileError, match=f"word.tsv:{line}: .*{cause}"):
        rows(file(text))


@both_readers
@given(
    st.lists(st.lists(st.sampled_from([*'"\n,;|', "\ta"])).map("".join), min_size=1, max_size=4),
    st.sampled_from("\t,;|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read(file, rows, strings, delimiter, quoting):
    out, table = io.StringIO(), [(str(row), f"x{each}x", "") for row, each in enumerate(strings)]
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows(
        [("word_id", "string", "x"), *table]
    )
    assert [row[1:] for row in rows(file(out.getvalue()))] == table


@both_readers
def test_tabs_decide_the_rules_and_not_the_files_name(rows, file):
    text, expected = FILES["two quotation marks"]
    assert rows(file(text, "word.csv")) == expected


def test_only_tables_have_a_limit_on_columns(file):
    path = file("word_id,string" + "".join(f",x{n}" for n in range(499)) + "\n1" + ",a" * 500)
    assert as_features(path) == [(2, "1", *"a" * 500)]
    with pytest.raises(FileError, match="501 columns; the limit is 500"):
        as_word_table(path)


@pytest.mark.parametrize(
    ("delimiter", "cell", "value"),
    [(";", "0,5", 0.5), ("|", "0,5", 0.5), ("|", "1,234", "1,234"), ("\t", "1,2", "1,2")],
)
def test_decimal_commas_in_tables(file, delimiter, cell, value):
    path = file(f"id/string/x\n1/a/{cell}\n".replace("/", delimiter))
    assert read_features(read_table(Source(path), "word"), "word").table["x"].tolist() == [value]


def test_reading_a_corpus_imports_no_data_frames():
    script = (
        "import sys, pathlib, sucre.formats.registry as formats\n"
        "list(formats.read_documents([pathlib.Path(sys.argv[1])], formats.ReadOptions(), print))\n"
        "sys.exit('pandas' in sys.modules or 'pyarrow' in sys.modules)"
    )
    tables = Path(__file__).parent / "data" / "tables"
    subprocess.run([sys.executable, "-c", script, tables], check=True)
