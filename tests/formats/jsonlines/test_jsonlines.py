import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.formats.response import as_response


def line(**keys):
    return json.dumps({"doc_key": "d", "sentences": [["a", "b"], ["c"]]} | keys) + "\n"


@pytest.mark.parametrize("speakers", [[["A", "A"], ["B"]], ["A", "A", "B"], ["A", "B"]])
def test_speakers_in_each_shape(read, write, speakers):
    (document,) = read(line(speakers=speakers))
    assert document.sentences["speaker"].tolist() == ["A", "B"]
    assert write([document], "jsonlines") == line(speakers=speakers)
    document.sentences["speaker"][1] = "C"
    assert write([document], "jsonlines") == line(speakers=speakers).replace("B", "C")


def test_a_response_is_its_predicted_clusters(read, write, entities, sample):
    text, notes = sample("story.jsonl"), []
    assert len(entities(read(text)[0])) == 2
    assert entities(read(text, notes.append, response=True)[0]) == [[((0, 0),), ((4, 4),)]]
    assert len(notes) == 1
    assert "predicted" not in write(map(as_response, read(text)), "jsonlines")


def test_offsets_into_raw_text(read, write):
    (document,) = read(line(clusters=[[[0, 1], [2, 2]]]))
    document.features["text"] = " a\n b c"
    document.words["begin_char"] = np.array([1, 4, 6])
    document.words["end_char"] = np.array([2, 5, 7])
    written = json.loads(write([document], "jsonlines"))
    assert written["text"] == " a\n b c"
    assert written["chains"] == [
        [{"start": 1, "end": 5, "text": "a\n b"}, {"start": 6, "end": 7, "text": "c"}]
    ]


def test_broken_mentions(read):
    text = line() + line(clusters=[[[0, 3], [1, 0], [0], [True, 1], [-1, 0], [1, 1]]])
    with pytest.raises(SucreError) as refusal:
        read(text)
    assert str(refusal.value).count("input:2: the mention") == 5
    assert len(read(text, [].append, skip_invalid=True)[1].markables) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "not a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (line(sentences=["a b"]), "lists of words"),
        (line(sentences=[["a", 1]]), "sentence 1"),
        (line(sentences=[["\0"]]), "NUL"),
        (line(note="\ud800"), "surrogate"),
        (line(speakers=["A"]), "speakers must"),
        (line(clusters={"a": 1}), "list of clusters"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(SucreError, match=f"input:1: .*{cause}"):
        read(text, format="jsonlines")


def test_a_novel_fits_on_its_line(read):
    (document,) = read(line(sentences=[["words"] * 30] * 5000))
    assert len(document.words) == 150_000


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=4)
VALUES = st.recursive(st.none() | st.booleans() | st.integers(-1, 3) | TEXT, st.lists)


@given(st.lists(st.lists(TEXT, min_size=1), min_size=1, max_size=3), VALUES, st.data())
def test_round_trip(read, write, sentences, extra, data):
    spans = st.lists(st.integers(0, sum(map(len, sentences)) - 1), min_size=2, max_size=2)
    clusters = data.draw(st.lists(st.lists(spans.map(sorted), min_size=1)))
    text = line(sentences=sentences, clusters=clusters, extra=extra)
    assert json.loads(write(read(text), "jsonlines")) == json.loads(text)


@given(st.sampled_from(["doc_key", "sentences", "clusters", "speakers"]), VALUES)
def test_any_value_is_read_or_refused(read, write, key, value):
    try:
        documents = read(line(**{key: value}))
    except SucreError as error:
        assert "input:1:" in str(error)
    else:
        assert len(read(write(documents, "jsonlines"))) == 1


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: "\n[" + ",\n".join(map(json.dumps, records)) + "]\n\n",
        lambda records: "\n".join(json.dumps(each, indent=1) for each in records),
    ],
)
def test_an_array_or_indented_objects(read, write, sample, save):
    text = sample("story.jsonl")
    assert write(read(save(list(map(json.loads, text.splitlines())))), "jsonlines") == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"[\n{line()},\n{line(sentences=[[1]])}]", "input:4: sentence 1"),
        (f"[\n{line()},\n{{\n'a'}}]", "input:5: not JSON"),
        (f"[\n{line()},\n7]", "input:4: not a JSON object"),
        (f"[\n{line()}", "input:1: this array never closes"),
    ],
)
def test_a_fault_in_an_array_has_its_line(read, text, cause):
    with pytest.raises(SucreError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "unknown", [{"system": [[[0, 0], [2, 2]]]}, {"corefs": {"1": []}}, {"word_clusters": [[0, 2]]}]
)
def test_entities_under_an_unknown_key(read, write, unknown):
    notes = []
    documents = read(line(**unknown, ner=[[0, 0, "PER"]], year=1843) * 2, notes.append)
    assert [f"'{next(iter(unknown))}' seems to hold entities" in each for each in notes] == [True]
    written = json.loads(write([as_response(documents[0])], "jsonlines"))
    assert list(written) == ["doc_key", "sentences", "ner", "year", "clusters"]
