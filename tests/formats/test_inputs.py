"""Telling prose, records and corpus files apart."""

from pathlib import Path

import pytest

from sucre.formats.inputs import CorpusFile, TextFile, TextOptions, find_inputs, needs_parsing
from sucre.formats.registry import ReadOptions

DATA = Path(__file__).parent / "data"
RECORD = '{"id": 1, "text": "Hi."}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def inputs(path, note=pytest.fail, **options):
    return find_inputs([Path(path)], TextOptions(**options), None, note)


@pytest.mark.parametrize("suffix", ["conllu", "conll", "jsonl", "ptb", "semeval"])
def test_a_corpus_is_known_under_any_name(suffix):
    Path("story.txt").write_bytes((DATA / f"story.{suffix}").read_bytes())
    [renamed], [original] = inputs("story.txt"), inputs(DATA / f"story.{suffix}")
    assert isinstance(renamed, CorpusFile)
    words = [[d.words["string"].tolist() for d in each.documents()] for each in (renamed, original)]
    assert words[0] == words[1] and words[0]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1 John sold his house and then moved to Paris\n2 He liked it there and so he stayed on",
        "Chapter (1)",
        "(NASA (US agency)) said so.",
        "{Ann} left.",
        '{"Hello," she said}',
        "[1] Ann left.",
        "[\nAnn left.",
        "Hello, text\nBye, now",
        "# Notes\n\n# begin with Ann",
        "text",
        f"Send this:\n{RECORD}\nIt works.",
    ],
)
def test_prose_is_not_mistaken_for_a_format(text):
    Path("in.txt").write_text(text)
    [found] = inputs("in.txt")
    assert isinstance(found, TextFile) and found.file.text() == text


def test_the_suffix_or_the_option_gives_the_markup():
    for name in ("a.md", "b.HTML", "README.txt", "settings.json"):
        Path(name).write_text(RECORD)
    assert [each[1:] for each in inputs(".")] == [("a", "markdown"), ("b", "html")]
    assert inputs("a.md", markup="plain")[0].markup == "plain"


def test_a_folder_with_txt_files_stands_for_those_alone():
    for name in ("a.txt", "b.md"):
        Path(name).write_text("Hi.")
    notes = []
    assert [each[1:] for each in inputs(".", notes.append)] == [("a", None)]
    assert "passed over b.md" in notes[0]


def test_tables_are_one_corpus():
    [tables] = inputs(DATA / "tables")
    assert tables.file.path.name == "word.tsv"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.jsonl", RECORD, True),
        ("a.jsonl", f'oops\n{{"id": 0}}\n{RECORD}', True),
        ("a.csv", "id,text\n1,Hi.", True),
        ("a.md", "Hi.", True),
        ("a.txt", "Hi.", False),
        ("a.jsonl", '{"text": "Hi.", "clusters": []}', False),
        ("a.jsonl", '{"text": "Hi.", "tokens": ["Hi", "."]}', False),
        ("a.tsv", "1\ttext\ttext\tNOUN\t_\t_\t0\troot\t_\t_", False),
        ("word.tsv", "id\tstring\ttext\n1\tHi\tx", False),
    ],
)
def test_load_parses_only_what_is_no_corpus(name, content, expected):
    Path(name).write_text(content)
    for path in (name, "."):
        assert needs_parsing([Path(path)], ReadOptions(), TextOptions()) == expected
