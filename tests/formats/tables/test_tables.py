import csv
import io
import json
from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre.corpus.document import markable_table
from sucre.corpus.errors import SucreError
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.spreadsheet import as_text
from sucre.formats.tables.files import LEVELS
from sucre.formats.tables.writer import write_tables
from tests.formats.test_properties import SENTENCE, markables


@pytest.fixture(scope="module")
def story(sample):
    return {level: sample(f"tables/{level}.tsv") for level in LEVELS}


@pytest.fixture(scope="module")
def read_tables(tmp_path_factory):
    def read(texts, warn=pytest.fail, name="{}.tsv", **options):
        folder = tmp_path_factory.mktemp("tables")
        for level, text in texts.items():
            (folder / name.format(level)).write_bytes(text.encode())
        return list(read_documents([folder], ReadOptions(**options), warn))

    return read


def written(documents):
    with ExitStack() as stack:
        outs = {level: stack.enter_context(io.StringIO()) for level in LEVELS}
        write_tables(documents, outs)
        return {level: out.getvalue() for level, out in outs.items()}


def test_the_papers_columns(read_tables, entities, story):
    document, note = read_tables(story)
    assert document.words["string"].tolist() == ["Ada", "sold", "her", "engine", '"', "It", '"']
    assert document.words["pos"][:2].tolist() == ["N", "V"]
    assert document.words["gender"][:2].tolist() == ["feminine", None]
    assert document.sentences["paragraph"].tolist() == [0, 1]
    assert entities(document) == [[((0, 0),), ((2, 2),)], [((2, 3),), ((5, 5),)]]
    assert document.markables["markable_feature_0"].tolist() == ["new", "new", "old", "old"]
    links = zip(*(document.links[name] for name in ("first", "second", "cue")), strict=True)
    assert list(links) == [(0, 2, "gender"), (1, 3, "recency"), (0, 3, "gender")]
    kinds = [each[:2] for each in note.features["user_columns"]["word"]]
    assert kinds == [("pitch", "number"), ("loud", "boolean")]


def test_ids_that_pandas_wrote_as_floats(read_tables):
    texts = {
        "word": "id,string,governor_id\n1.0,Hi,\n2.0,you,1.0\n",
        "markable": "id,begin,end,head\n1,1,2,2.0\n2,2,2,\n",
    }
    (document,) = read_tables(texts, [].append)
    assert document.words["governor"].tolist() == [-1, 0]
    assert document.markables["head"].tolist() == [1, -1]


@pytest.mark.parametrize("point", [".0", ".00", ",0"])
def test_only_some_ids_as_floats(read_tables, entities, point):
    texts = {
        "word": "id;document_id;sentence_id;string\n10.0;1.0;1.0;Hi\n9;1;1;Oh\n11;1;1.0;you\n",
        "markable": "id;document_id;begin;end;entity\n1.0;1;9.0;10;4.0\n2;1.0;11;11.0;4\n",
        "link": "first;second;status\n1;2.0;1\n",
    }
    (document,) = read_tables({k: v.replace(".0", point) for k, v in texts.items()}, [].append)
    assert (document.name, len(document.sentences)) == ("1", 1)
    assert entities(document) == [[((0, 1),), ((2, 2),)]]


def test_a_title_with_a_columns_name_in_it(read_tables, story):
    texts = {level: f"ID\tFirst\tEnd\n\t\t\n{text}" for level, text in story.items()}
    assert written(read_tables(texts)) == written(read_tables(story))


def test_a_runs_markables_are_read_as_gold(read_tables):
    markable = "id,begin,end,confidence,run_id,entity\n1,1,1,0.75,3,a\n2,1,1,,,b\n"
    notes = []
    (document,) = read_tables({"word": "id,string\n1,Hi\n", "markable": markable}, notes.append)
    assert "confidence" not in document.markables
    assert ["confidence is a detector's" in notes[0], "run_id" in notes[1]] == [True, True]


def test_coreference_in_a_column_of_another_name(read_tables, story):
    notes = []
    read_tables(
        story | {"link": story["link"].replace("Coreference-Status", "Label")}, notes.append
    )
    read_tables({level: story[level] for level in ("word", "markable")}, notes.append)
    assert ["if label says which" in notes[0], "no column named entity" in notes[1]] == [True, True]


def test_the_fewest_columns(read_tables, entities):
    markable = "id,begin_word_id,end_word_id,entity\n1,b,b,x\n2,a,a,x\n3,b,a,\n"
    (document,) = read_tables({"word": "id,string\nb,Hi\na,you\n", "markable": markable})
    assert entities(document) == [[((0, 0),), ((1, 1),)], [((0, 1),)]]


@pytest.mark.parametrize(("delimiter", "point"), [(",", "."), (";", ","), ("\t", ".")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_as_spreadsheets_save_them(read_tables, story, delimiter, point, quoting):
    def saved(text):
        out = io.StringIO()
        rows = [line.split("\t") for line in text.replace(".", point).splitlines()]
        csv.writer(out, delimiter=delimiter, quoting=quoting).writerows([*rows, [""] * 3])
        return "\ufeff" + out.getvalue()

    documents = read_tables({level: saved(story[level]) for level in story}, name="{}s.CSV")
    assert written(documents) == written(read_tables(story))


def test_excels_separator_line(read_tables):
    (document,) = read_tables({"word": "sep=;\nid;string\n1;Hi\n"}, warn=lambda note: None)
    assert document.words["string"].tolist() == ["Hi"]


@pytest.mark.parametrize("cell", ["#DIV/0!", "8,5", "inf"])
def test_a_stray_cell_among_numbers_is_named(read_tables, story, cell):
    notes = []
    _, note = read_tables(story | {"word": story["word"].replace("8.5", cell)}, notes.append)
    assert note.words["pitch"].tolist() == [cell]
    assert [f"word.tsv:9: pitch is '{cell}', not a number" in each for each in notes] == [True]


@pytest.mark.parametrize(
    ("level", "old", "new", "cause"),
    [
        ("word", "Word-String", "Text", "word.tsv:1: .*needs the column string"),
        ("word", "Pitch", "pos", "word.tsv:1: .*both mean pos"),
        ("word", "20\t", "10\t", "word.tsv:3: .*also on line 2"),
        ("word", "sold\t", "sold\tx\t", "word.tsv:3: 10 columns"),
        ("word", "Pitch", "person", "word.tsv:9: .*not a whole number"),
        ("markable", "30\t40\t40", "40\t30\t40", "markable.tsv:5: .*ends before"),
        ("markable", "30\t40\t40", "30\t40\t10", "markable.tsv:5: .*head word is outside"),
        ("markable", "30\t40\t40", "30\t80\t40", "markable.tsv:5: .*two documents"),
        ("markable", "30\t40\t40", "30\t41\t40", "markable.tsv:5: .*'41' is not an id"),
        ("link", "ada\ther", "ada\tcell", "link.tsv:2: .*two documents"),
        ("link", "her\t1", "her\tmaybe", "link.tsv:2: the status"),
        ("link", "ada\tit", "her\tada", "link.tsv:4: line 2 has other values"),
    ],
)
def test_refusals(read_tables, story, level, old, new, cause):
    with pytest.raises(SucreError, match=cause):
        read_tables(story | {level: story[level].replace(old, new, 1)})


def test_a_chain_outlives_a_broken_markable(read_tables, entities, story):
    texts = story | {
        "markable": story["markable"].replace("her\t30", "her\t31"),
        "link": "first\tsecond\nada\ther\nher\tit\n",
    }
    warnings = []
    document, _ = read_tables(texts, warnings.append, skip_invalid=True)
    assert entities(document) == [[((0, 0),), ((5, 5),)], [((2, 3),)]]
    assert len(warnings) == 1


@given(st.lists(st.text("'\"=+-@ \t,;1a_", min_size=1, max_size=4), min_size=1))
def test_any_words_are_safe_and_return(read, read_tables, words):
    texts = written(read(json.dumps({"sentences": [words]})))
    cells = [cell for row in csv.reader(io.StringIO(texts["word"]), "excel-tab") for cell in row]
    assert list(map(as_text, cells)) == cells
    assert read_tables(texts)[0].words["string"].tolist() == words


@given(st.lists(markables(), max_size=7))
def test_any_markables_return(read, read_tables, entities, rows):
    document = read(SENTENCE)[0].with_markables(markable_table(rows))
    (again,) = read_tables(written([document]))
    assert entities(again) == entities(document)
    assert again.markables["head"].tolist() == document.markables["head"].tolist()


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_damaged_tables_give_only_our_errors(read, read_tables, sample, story, random):
    texts = dict(random.choice([story, written(read(sample("story.conllu")))]))
    for level in random.choices(LEVELS, k=2):
        text, at = texts[level], random.randrange(len(texts[level]))
        new = random.choice(["", *"\t\n \"',;-_.019²\0"])
        texts[level] = text[:at] + new + text[at + random.choice([0, 1, 1, 5]) :]
    try:
        documents = read_tables(texts, [].append, skip_invalid=True)
    except SucreError as error:
        assert ".tsv:" in str(error)
        return
    again = read_tables(written(documents), [].append)
    assert [len(each.markables) for each in again] == [len(each.markables) for each in documents]
