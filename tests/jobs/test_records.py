"""Records and corpus files through `resolve` and `load`."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sucre import Workbench
from sucre.formats.registry import FORMATS
from sucre.jobs import resolving
from sucre.report import progress
from sucre.resources import DEMO_FOLDER, MODELS
from tests.jobs.test_resolve import model  # noqa: F401
from tests.spacy_pipeline import needs_spacy

pytestmark = needs_spacy

DATA = Path(__file__).parents[1] / "formats" / "data"
TEXT, RESOLVED = "John sold his house.", "John sold John's house."
RECORDS = [{"id": "first", "text": TEXT}, {"id": 2, "text": ""}, {"id": "last", "text": "Go."}]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model):  # noqa: F811
    monkeypatch.setitem(MODELS, "en", model)
    monkeypatch.chdir(tmp_path)
    lines = list(map(json.dumps, RECORDS))
    Path("good.jsonl").write_text("\n".join(lines))
    Path("bad.jsonl").write_text("\n".join([lines[0], "{oops", *lines[1:]]))


def objects(text):
    return list(map(json.loads, text.splitlines()))


def test_each_record_has_a_result_under_its_id(sucre):
    first, empty, last = objects(sucre.ok("resolve good.jsonl --format jsonlines"))
    assert [each["doc_key"] for each in (first, empty, last)] == ["first", "2", "last"]
    assert [{"start": 0, "end": 4, "text": "John"}, {"start": 10, "end": 13, "text": "his"}] in (
        first["chains"]
    )
    assert empty["chains"] == empty["sentences"] == []


@pytest.mark.parametrize("format", ["chains", "resolved", "text", "conllu", "conll2012", "semeval"])
def test_every_format_names_the_records(sucre, format):
    out = sucre.ok("resolve good.jsonl --format", format)
    assert 0 <= out.index("first") < out.index("last")


@pytest.mark.parametrize("format", [e for e in FORMATS if FORMATS[e].write and e != "ptb"])
def test_a_bad_record_changes_only_the_exit_status(sucre, format):
    code, _, err = sucre("resolve bad.jsonl --out out --format", format)
    assert code == 1 and "bad.jsonl:2: not JSON" in err and "1 bad record;" in err
    expected = sucre.ok("resolve good.jsonl --format", format)
    assert Path("out").read_bytes().decode() == expected
    assert sucre.ok("resolve bad.jsonl --skip-invalid --format", format) == expected


def test_an_earlier_output_stays_if_no_record_is_good(sucre):
    Path("none.jsonl").write_text("{oops")
    Path("out").write_text("earlier")
    assert "no record could be read" in sucre.refusal("resolve none.jsonl --out out")
    assert Path("out").read_text() == "earlier"


def test_resolved_records_come_back_as_they_came(sucre):
    back = objects(sucre.ok("resolve good.jsonl --format resolved"))
    assert back == [
        each | {"resolved": text} for each, text in zip(RECORDS, (RESOLVED, "", "Go."), strict=True)
    ]
    Path("in.csv").write_text(f'key;body;resolved\n7;"{TEXT}\nGo; go.";=1+1\n')
    sucre.ok("resolve in.csv --text-field body --id-field key --format resolved --out out.csv")
    with Path("out.csv").open(newline="") as file:
        assert list(csv.reader(file, delimiter=";")) == [
            ["key", "body", "resolved", "resolved_text"],
            ["7", f"{TEXT}\nGo; go.", "'=1+1", f"{RESOLVED}\nGo; go."],
        ]


def test_the_suffix_of_the_output_chooses_between_csv_and_json(sucre):
    sucre.ok("resolve good.jsonl --format resolved --out out.tsv")
    assert (
        Path("out.tsv").read_text().startswith(f"id\ttext\tresolved\nfirst\t{TEXT}\t{RESOLVED}\n")
    )
    Path("story.txt").write_text(TEXT)
    mixed = objects(sucre.ok("resolve story.txt good.jsonl --format resolved"))
    assert mixed[0] == {"id": "story", "resolved": RESOLVED} and len(mixed) == 4
    assert "give --format jsonlines" in sucre("resolve good.jsonl --out out.jsonl").err


@pytest.mark.parametrize(
    ("header", "row"), [("", '{{"id": "{}", "text": "Go."}}'), ("id,text\n", "{},Go.")]
)
def test_a_result_is_written_before_the_next_record_is_read(header, row, model):  # noqa: F811
    command = [sys.executable, "-m", "sucre", "resolve", "-", "--model", model]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        for name, start in (("a", header), ("b", "")):
            print(start + row.format(name), file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{name}\n"
    assert process.returncode == 0


def test_a_corpus_file_keeps_its_words_and_loses_its_markables(sucre, model):  # noqa: F811
    key = {
        "doc_key": "d",
        "sentences": [["John", "sold", "his", "ice-cream", ".", "Go"], ["He", "left"]],
        "speakers": [["Ann"] * 6, ["Bob"] * 2],
        "clusters": [[[1, 1], [7, 7]], [[99, 99]]],
    }
    Path("key.txt").write_text(json.dumps(key))
    written = json.loads(sucre.ok("resolve key.txt --format jsonlines"))
    assert all(written[name] == key[name] for name in ("doc_key", "sentences", "speakers"))
    assert [[0, 0], [2, 2], [6, 6]] in written["clusters"]
    assert key["clusters"][0] not in written["clusters"]
    command = [sys.executable, "-m", "sucre", "resolve", "-", "--model", model]
    conllu = sucre.ok("resolve key.txt --format conllu")
    done = subprocess.run(command, input=conllu, capture_output=True, text=True, check=True)
    assert done.stdout == "d\n   1  John | his | He\n"


@pytest.mark.parametrize("name", ["story.conllu", "story.conll", "story.semeval", "tables"])
@pytest.mark.parametrize("format", ["conllu", "conll2012", "semeval", "jsonlines", "tables"])
def test_a_corpus_file_is_written_in_any_format(sucre, name, format):
    sucre.ok("resolve --out out --format", format, DATA / name)
    sucre.ok("load out --corpus response")
    sucre.ok("load --corpus key", DATA / name)
    words = """
        SELECT string FROM word w JOIN document d ON d.id = w.document_id
        WHERE d.corpus_id = {} AND NOT empty ORDER BY w.id"""
    empty_nodes_stay = format in ("conllu", "tables") or name != "story.conllu"
    response, key = (sucre.rows(words.format(number)) for number in (1, 2))
    assert response == key if empty_nodes_stay else set(key) <= set(response)


def test_the_threshold_is_passed_on(sucre, trained):
    other = trained("--classifier maxent")
    assert "|" in sucre.ok("resolve good.jsonl --threshold 0 --model", other)
    assert "|" not in sucre.ok("resolve good.jsonl --threshold 1 --model", other)


def test_records_load_as_documents(sucre, db):
    code, out, err = sucre("load bad.jsonl --corpus c --db", db)
    assert (code, out) == (1, "Loaded 'c': 2 documents, 7 words, 0 markables.\n")
    assert "bad.jsonl:2: not JSON" in err and "'2' has no words" in err
    query = "SELECT name, text FROM document JOIN document_source ON document_id = id ORDER BY id"
    assert sucre.rows(query, "--db", db) == [("first", TEXT), ("last", "Go.")]
    sucre.ok("load bad.jsonl --corpus c --replace --skip-invalid --format jsonlines --db", db)


def test_the_workbench_counts_what_it_leaves_out(caplog):
    Path("in.csv").write_text("key,body\na,Go.\nb\n")
    with Workbench() as bench:
        row = bench.load("in.csv", corpus="c", language="en", text_field="body", id_field="key")
    assert row[["documents", "left_out"]].to_numpy().tolist() == [[1, 1]]
    assert "in.csv:3" in caplog.text


def test_a_load_with_no_good_record_changes_nothing(sucre):
    Path("one.csv").write_text("id,text\na,Go")
    assert sucre.ok("load one.csv --corpus c") == "Loaded 'c': 1 document, 1 word, 0 markables.\n"
    Path("one.csv").write_text("id,text\na")
    assert "no record could be loaded" in sucre.refusal("load one.csv --corpus c --replace")
    assert sucre.rows("SELECT name FROM document") == [("a",)]


def test_loading_warns_of_another_language(sucre):
    Path("in.csv").write_text("id,text\na,Der Mann hat sein Haus verkauft und ist nicht mehr da.")
    assert "a: The text seems to be in German" in sucre("load in.csv --corpus c").err


@pytest.mark.parametrize("format", ["resolved", "jsonlines"])
def test_a_loaded_text_is_exported_as_it_is_resolved(sucre, db, format):
    text = "# Sale\r\n\r\n**John** sold his house.\r\n\r\n```\r\nHe = his\r\n```\r\n\r\n"
    text += "Ann: He left.\r\nBob: Yes."
    Path("sale.md").write_bytes(text.encode())
    sucre.ok("load sale.md --corpus c --language en --db", db)
    sucre.ok("decode --corpus c --run r --model en --markables detected --db", db)
    exported = sucre.ok("export --corpus c --run r --format", format, "--db", db)
    assert exported == sucre.ok("resolve sale.md --format", format)
    assert "He = his" in exported and "John's house" in exported
    speakers = sucre.rows("SELECT DISTINCT speaker FROM sentence WHERE speaker <> ''", "--db", db)
    assert sorted(speakers) == [("Ann",), ("Bob",)]


def test_jobs_give_the_same_results_and_notes(sucre, monkeypatch):
    monkeypatch.setattr(resolving, "BATCH_WORDS", 20)
    Path("more.txt").write_text(TEXT)
    command = "resolve bad.jsonl more.txt --format jsonlines", DEMO_FOLDER / "dev.conllu"
    alone = sucre(*command)
    assert len(objects(alone.out)) > 4
    assert "left out 1 bad record" in alone.err
    assert sucre(*command, "--jobs", 2) == alone


@pytest.mark.parametrize(
    ("options", "message"),
    [("--jobs 0", "--jobs must be from 1"), ("--jobs 2 --pipeline xx_absent", "xx_absent")],
)
def test_a_refusal_with_jobs_leaves_no_file(sucre, options, message):
    assert message in sucre.refusal(f"resolve good.jsonl --out out.txt {options}")
    assert not Path("out.txt").exists()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_gets_each_result_before_it_sends_the_next_record(model, jobs):  # noqa: F811
    command = ["resolve", "-", "--format", "resolved", "--model", model, "--jobs", jobs]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "sucre", *command], **pipes) as process:
        for number in range(3):
            print(json.dumps({"id": number, "text": TEXT}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["resolved"] == RESOLVED
    assert process.returncode == 0


def test_progress_counts_the_records_and_tells_the_time_left(sucre, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_LINE_SECONDS", 0)
    lines = sucre("resolve good.jsonl --out out.txt").err.splitlines()
    assert re.fullmatch(r"Resolving: 2 of 3, about \d+ s left", lines[-2])
