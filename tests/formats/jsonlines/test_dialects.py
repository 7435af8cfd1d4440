"""One story, as each system or corpus writes it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.formats.response import as_response
from tests.formats.jsonlines.test_jsonlines import VALUES

SENTENCES = [["Zelda", "fed", "her", "cat", "."], ["It", "purred", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
INCLUSIVE = [[[0, 0], [2, 2]], [[2, 3], [5, 5]]]
EXCLUSIVE = [[[0, 1], [2, 3]], [[2, 4], [5, 6]]]
SEGMENTS = [
    ["[CLS]", "Z", "##eld", "##a", "fed", "her", "cat", ".", "[SEP]"],
    ["[CLS]", "It", "pu", "##rred", ".", "[SEP]"],
]
PIECES = {
    "sentences": SEGMENTS,
    "speakers": [["[SPL]", *"A" * 7, "[SPL]"], ["[SPL]", *"B" * 4, "[SPL]"]],
    "clusters": [[[1, 3], [5, 5]], [[5, 6], [10, 10]]],
    "sentence_map": [0] * 8 + [1] * 6 + [2],
    "subtoken_map": [0, 0, 0, 0, 1, 2, 3, 4, 4, 4, 5, 6, 6, 7, 7],
}
WL_COREF = {
    "document_id": "tale",
    "part_id": 2,
    "cased_words": WORDS,
    "sent_id": [0] * 5 + [1] * 3,
    "speaker": ["A"] * 5 + ["B"] * 3,
    "pos": ["NNP", "VBD", "PRP$", "NN", ".", "PRP", "VBD", "."],
    "head": [1, None, 3, 1, 1, 6, None, 6],
}
DIALECTS = {
    "SpanBERT": PIECES,
    "SpanBERT with no maps": {key: PIECES[key] for key in ("sentences", "clusters")},
    "coref-hoi": PIECES
    | {"tokens": WORDS, "sentences": [SEGMENTS[0], ["[CLS]", "[UNK]", *SEGMENTS[1][2:]]]},
    "wl-coref": WL_COREF | {"clusters": EXCLUSIVE},
    "wl-coref with heads": WL_COREF
    | {"span_clusters": EXCLUSIVE, "word_clusters": [[0, 2], [3, 5]]},
    "PreCo": {
        "id": "dev_7",
        "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
        "mention_clusters": [[[0, 0, 1], [0, 2, 3]], [[0, 2, 4], [2, 0, 1]]],
    },
    "fastcoref's tokens": {"tokens": WORDS, "clusters": INCLUSIVE},
    "fastcoref's text": {
        "text": "Zelda fed her cat.\nIt purred.",
        "clusters": [[[0, 5], [10, 13]], [[10, 17], [19, 21]]],
        "clusters_strings": [["Zelda", "her"], ["her cat", "It"]],
    },
    "fastcoref's split text": {"text": WORDS, "clusters": EXCLUSIVE},
    "a data frame's floats": {"tokens": WORDS, "clusters": [[[0.0, 0], [2, 2.0]], INCLUSIVE[1]]},
    "Maverick": {"tokens": WORDS, "clusters_token_offsets": INCLUSIVE},
    "AllenNLP": {"document": WORDS, "clusters": INCLUSIVE, "top_spans": [[0, 0]]},
}


@pytest.fixture
def read_one(read):
    def read_one(record, **options):
        notes = []
        (document,) = read(json.dumps(record), notes.append, format="jsonlines", **options)
        assert not [note for note in notes if "not read" in note]
        return document

    return read_one


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_is_exported_as_e2e_corefs(read_one, write, dialect):
    document = read_one(DIALECTS[dialect])
    for each in (document, as_response(document)):
        written = json.loads(write([each], "jsonlines"))
        assert (written["sentences"], written["clusters"]) == (SENTENCES, INCLUSIVE)
        assert [key for key in written if "cluster" in key] == ["clusters"]
        assert json.loads(write([read_one(written)], "jsonlines")) == written


def test_what_else_they_hold(read_one):
    wl_coref, preco, pieces = (read_one(DIALECTS[key]) for key in ("wl-coref", "PreCo", "SpanBERT"))
    assert (wl_coref.name, preco.name) == ("tale_part2", "dev_7")
    assert wl_coref.words["governor"].tolist() == [1, -1, 3, 1, 1, 6, -1, 6]
    assert wl_coref.words["xpos"].tolist() == WL_COREF["pos"]
    assert preco.sentences["paragraph"].tolist() == [0, 1]
    for document in (wl_coref, pieces):
        assert document.sentences["speaker"].tolist() == ["A", "B"]


@pytest.mark.parametrize(
    "record",
    [
        PIECES | {"predicted_clusters": [[[1, 3], [10, 10]]]},
        DIALECTS["wl-coref"] | {"span_clusters": [[[0, 1], [5, 6]]]},
    ],
)
def test_predictions_count_as_the_gold_does(read_one, write, entities, record):
    assert entities(read_one(record, response=True)) == [[((0, 0),), ((5, 5),)]]
    written = json.loads(write([read_one(record)], "jsonlines"))
    assert (written["clusters"], written["predicted_clusters"]) == (INCLUSIVE, [[[0, 0], [5, 5]]])


@pytest.mark.parametrize("pieces", [["ĠZo", "Ã«", "âĢĻ", "s"], ["▁Zo", "ë", "\u2019", "s"]])
def test_pieces_of_roberta_and_xlm_r(read_one, pieces):
    record = {"sentences": [["<s>", *pieces, "</s>"]], "subtoken_map": [0, 0, 0, 1, 1, 1]}
    assert read_one(record).words["string"].tolist() == ["Zoë", "\u2019s"]


def test_running_text_is_split_at_its_mentions(read_one, write):
    text = 'Bo said "Go." Ed\'s ex-wife met St. Ia. किताब 他说'
    document = read_one({"text": text, "clusters": [[[14, 16]], [[31, 37]], [[45, 46]]]})
    assert [document.text(row) for row in range(3)] == ["Ed", "St . Ia", "他"]
    assert write([document], "text") == text.replace('" E', '"\nE').replace("a. ", "a.\n") + "\n"
    assert "किताब" in document.words["string"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "Zoë fed her cat.", "clusters": INCLUSIVE}, 'count words, give those as "tok'),
        ({"text": " Bo ran", "clusters": [[[0, 2]]], "clusters_strings": [["Bo"]]}, "do not fit"),
        ({"words": WORDS, "clusters": []}, "this one has: words, clusters"),
        (WL_COREF | {"clusters": INCLUSIVE}, r"must end at its last word \+ 1"),
        (WL_COREF | {"head": [7, None, 3, 1, 1, 6, None, 6]}, "outside the sentence"),
        (PIECES | {"subtoken_map": [0, 1]}, "for each of the 15 tokens"),
        (PIECES | {"clusters": [[[8, 9]]]}, "holds no word"),
        (DIALECTS["PreCo"] | {"mention_clusters": [[[0, 4, 6]]]}, "count from 0 to 4"),
    ],
)
def test_refusals(read_one, record, cause):
    with pytest.raises(SucreError, match=f"input:1: .*{cause}"):
        read_one(record)


@settings(max_examples=400)
@given(st.sampled_from(list(DIALECTS.values())), VALUES, st.data())
def test_any_value_is_read_or_refused(read, write, record, value, data):
    text = json.dumps(record | {data.draw(st.sampled_from([*record, "predicted_clusters"])): value})
    try:
        documents = read(text, [].append, format="jsonlines", skip_invalid=True)
    except SucreError as error:
        assert "input:1:" in str(error)
    else:
        (again,) = read(write(documents, "jsonlines"), [].append)
        assert len(again.markables) == len(documents[0].markables)
