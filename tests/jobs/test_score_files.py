"""Scoring two folders gives each file's scores, and their mean."""

import json
from pathlib import Path

import pytest

import sucre as package
from tests.jobs.test_export_folder import write


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The response is right in both documents of `a`, and has no mentions in `b`."""
    monkeypatch.chdir(tmp_path)
    for side in ("key", "response"):
        write(f"{side}/a.conllu", "x", "y")
        write(f"{side}/b.conllu", "x")
    wrong = Path("response/b.conllu")
    wrong.write_text(wrong.read_text().replace("Entity=(x1--1)", "_"))


def test_each_file_counts_alike_in_the_mean(folders, sucre):
    result = json.loads(sucre.ok("score key response --json"))
    by_file = {name: each["conll"]["f1"] for name, each in result["files"].items()}
    assert by_file == {"a.conllu": 100, "b.conllu": 0}
    assert result["mean"]["conll"]["f1"] == 50 and result["muc"]["f1"] == pytest.approx(80)
    assert sucre.ok("score key response").splitlines()[-1].split() == ["Mean", *["50.00"] * 5]


def test_the_files_are_rows_of_a_frame_on_request(folders):
    frame = package.score("key", "response", by_file=True)
    assert frame.xs("conll", level="metric")["f1"].to_dict() == {
        "a.conllu": 100,
        "b.conllu": 0,
        "mean": 50,
    }
    assert package.score("key", "response").index.name == "metric"
    assert package.score("key/b.conllu", "key/b.conllu", by_file=True).f1["b.conllu", "muc"] == 100


def test_two_files_get_no_new_keys(folders, sucre):
    assert "files" not in json.loads(sucre.ok("score key/a.conllu response/a.conllu --json"))


def test_a_suffix_need_not_agree(folders, sucre):
    Path("response/b.conllu").rename("response/b.response")
    assert json.loads(sucre.ok("score key response --json"))["mean"]["conll"]["f1"] == 50


def test_documents_of_distinct_names_may_be_in_any_file(folders, sucre):
    write("key/b.conllu", "z")
    write("response/a.conllu", "z")
    write("response/b.conllu", "y", "x")
    assert json.loads(sucre.ok("score key response --json"))["mean"]["conll"]["f1"] == 100


def test_missing_and_extra_files_are_named(folders, sucre):
    Path("response/b.conllu").rename("response/c.conllu")
    assert sucre.refusal("score key response").startswith(
        "the response folder lacks b.conllu, and the key folder lacks c.conllu"
    )


def test_a_missing_document_is_named_with_its_file(folders, sucre):
    write("response/a.conllu", "x")
    assert "a.conllu: the response lacks the key's document 'y'" in sucre.refusal(
        "score key response"
    )
