import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre import SucreError
from sucre.formats.inputs import TextOptions, find_inputs
from sucre.formats.records import rows
from sucre.formats.records.reader import BadRecords

BOTH = [("a", "Ann left."), ("b", "She ran.")]
A, B = (json.dumps({"id": name, "text": text}) for name, text in BOTH)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The names and texts of a file's records, and the messages about it."""
    folder = tmp_path_factory.mktemp("records")

    def read(name, content, encoding=None, **fields):
        (path := folder / name).write_bytes(content if type(content) is bytes else content.encode())
        notes = []
        [file] = find_inputs([path], TextOptions(**fields), encoding, notes.append)
        records = [record[:2] for record in file.records(BadRecords(notes.append))]
        return records, "\n".join(notes).replace(f"{folder}/", "")

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.jsonl", f"{A}\n{B}\n"),
        ("in.ndjson", f"\ufeff\r\n{A}\r\n  \r\n\ufeff{B}"),
        ("in.txt", f"{A}\r{B}\r"),
        ("in.json", f"[{A}, {B}]"),
        ("in.json", json.dumps([json.loads(A), json.loads(B)], indent=2)),
        ("in.jsonl", f"{A}\n{B}".replace('"id"', '"doc_key"')),
        ("in.csv", "id,text\na,Ann left.\nb,She ran.\n"),
        ("in.txt", "id,text\na,Ann left.\nb,She ran.\n"),
        ("in.csv", '\ufeff"ID","Text"\r\n\r\n"a","Ann left."\r\n,\r\n"b","She ran."  '),
        ("in.csv", "sep=;\nid;text;;\na;Ann left.;;\nb;She ran.;;\n"),
        ("in.csv", "Exported,2024\n\n,id,text\n0,a,Ann left.\n1,b,She ran.\n"),
        ("in.csv", 'id, text\na, "Ann left."\nb, She ran.\n'),
        ("in.tsv", "text\tid\nAnn left.\ta\nShe ran.\tb\n"),
        ("words.csv", "id|text\na|Ann left.\nb|She ran.\n"),
    ],
)
def test_files_as_people_save_them(read, name, content):
    assert read(name, content) == (BOTH, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "x", "text": "cut', "not JSON at character 21"),
        (b'["x"]', "not a JSON object"),
        (b'{"id": "x", "body": "Hi"}', "the field 'text' of 'x' is missing; it has: id, body"),
        (b'{"id": "x", "text": 5}', "the text of 'x' is 5, not a string"),
        (b'{"id": "x", "text": null}', "the text of 'x' is null"),
        (b'{"id": [1], "text": "Hi"}', "the id is [1], not a string or a number"),
        (b'{"id": "x", "text": "caf\xe9"}', "not UTF-8 text"),
        (b'{"id": "x", "text": "\\ud83d"}', "the text of 'x' holds \\ud83d, half of a surrogate"),
        (b'{"id": "x\\u0000", "text": ""}', "the id holds \\u0000, a NUL"),
        (b'{"text": ' + b"[" * 100_000, "the JSON is nested too deeply"),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_object_is_named_and_spoils_no_other(read, line, cause, place):
    lines = [A.encode(), B.encode()]
    lines.insert(place, line)
    records, notes = read("in.jsonl", b"\n".join(lines))
    assert records == BOTH and notes.startswith(f"left out in.jsonl:{place + 1}: {cause}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"x,Hi, Bob", "the header on line 1 has 2 cells, and this row 3"),
        (b"x", "the header on line 1 has 2 cells, and this row 1"),
        (b'x,"Hi', "a quotation is not closed"),
        (b'x,"Hi" he said', "a quotation is not closed"),
        (b"x,caf\xe9", "not UTF-8 text"),
        (b"x,a\0b", "the text of 'x' holds \\u0000"),
        (b"a,Again", "the id 'a' is also on line 2"),
    ],
)
@pytest.mark.parametrize("last", [b"b,She ran.", b'b,"She ran."'])
def test_a_bad_row_is_named_and_spoils_no_other(read, line, cause, last):
    records, notes = read("in.csv", b"\n".join([b"id,text", b"a,Ann left.", line, last]))
    assert records == BOTH and notes.startswith(f"left out in.csv:3: {cause}")


def test_many_open_quotations_are_each_named(read):
    records, notes = read("in.csv", "id,text\n" + 'x","y\n' * 20_000 + "b,She ran.")
    assert records == BOTH[1:] and notes.count("not closed") == 20_000


@given(
    st.lists(st.text('ab ,;"\t\r\n😀'), min_size=1, max_size=4),
    st.sampled_from(",;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_stay_as_they_were_written(read, texts, delimiter, quoting):
    written, out = [(f"r{n}", text) for n, text in enumerate(texts)], io.StringIO()
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows([("id", "text"), *written])
    assert read("in.csv", out.getvalue()) == (written, "")


def test_a_cell_may_be_a_book(read):
    text = "Ann left, and ran.\n" * 60_000
    assert read("in.csv", f'id,text\na,"{text}"\nb,x\nc')[0] == [("a", text), ("b", "x")]
    assert "in.csv:60004" in read("in.csv", f'id,text\na,"{text}"\nb,x\nc')[1]


def test_quotation_marks_in_tsv_may_be_text(read):
    texts = ['"Hi," she said', '"Open', 'shut"', "two\nlines"]
    content = 'id\ttext\n0\t"Hi," she said\n1\t"Open\n2\tshut"\n3\t"two\nlines"'
    assert read("in.tsv", content) == ([(str(n), text) for n, text in enumerate(texts)], "")


def test_ids_may_be_numbers_or_missing(read):
    ids = ['"id": 0, ', '"id": 7.0, ', '"id": "007", ', '"id": null, ', '"id": NaN, ', ""]
    records, _ = read("in.jsonl", "\n".join(f'{{{each}"text": ""}}' for each in ids))
    assert [name for name, _ in records] == ["0", "7", "007", "in-4", "in-5", "in-6"]
    records, notes = read("in.csv", 'text\nWell, no.\n"Yes, well."')
    assert records == [("in-2", "Well, no."), ("in-3", "Yes, well.")] and "--id-field" in notes


def test_other_fields_and_encodings(read):
    content = "Key;Body\né;Zoë".encode("utf-16")
    fields = {"text_field": "Body", "id_field": "Key"}
    assert read("in.dat", content, "utf-16", **fields) == ([("é", "Zoë")], "")
    with pytest.raises(SucreError, match="give --encoding"):
        read("in.csv", content, **fields)


@pytest.mark.parametrize(
    ("name", "content", "fields", "message"),
    [
        ("in.jsonl", '{"id": 1, "body": ""}\n' * 30, {}, "1: .*--text-field; Fields: id, body$"),
        ("in.jsonl", A, {"id_field": "key"}, "1: .*--id-field; Fields: id, text$"),
        ("in.csv", "id,type,body\n1,text,Hi", {}, "1: .*--text-field; Fields: id, type, body$"),
        ("in.csv", "id,text,text\n1,a,b", {}, "1: two columns are named 'text'"),
    ],
)
def test_a_wrong_field_lists_those_that_exist(read, name, content, fields, message):
    with pytest.raises(SucreError, match=message):
        read(name, content, **fields)


@pytest.mark.parametrize(
    ("name", "content"), [("e.jsonl", ""), ("e.csv", ""), ("e.csv", "id,text")]
)
def test_a_file_may_hold_no_records(read, name, content):
    assert read(name, content) == ([], f"{name} holds no records.")


def test_a_line_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(rows, "DOCUMENT_CHARACTERS", 50)
    with pytest.raises(SucreError, match="jsonl:2: the limit for a line is 50"):
        read("in.jsonl", f"{A}\n{B}{' ' * 50}")


def test_records_are_found_after_many_bad_ones(read):
    records, notes = read("in.jsonl", '{"deleted": true}\n' * 2_000 + f"{A}\n{B}")
    assert records == BOTH and notes.count("left out") == 2_000
    assert read("in.txt", f"oops\n{A}\n{B}")[0] == BOTH
