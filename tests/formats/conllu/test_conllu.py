import pytest
import udapi

from sucre.corpus.document import NO_ROW, Markable, markable_table
from sucre.corpus.errors import FileError
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.response import as_response


@pytest.fixture
def story(sample):
    return sample("story.conllu")


def udapi_entities(text):
    document = udapi.Document()
    document.from_conllu_string(text)
    return sorted(
        sorted(" ".join(word.form for word in mention.words) for mention in entity.mentions)
        for entity in document.coref_entities
    )


def our_entities(documents):
    found = {}
    for number, document in enumerate(documents):
        for row, entity in enumerate(document.entity_numbers()):
            words = document.words["string"][document.word_indices(row)]
            found.setdefault((number, entity), []).append(" ".join(words))
    return sorted(map(sorted, found.values()))


def test_tables(read, story):
    (document,) = read(story)
    words, markables = document.words, document.markables
    assert (document.name, document.features["genre"]) == ("story", "fiction")
    assert document.paragraphs["name"].tolist() == ["p1", None]
    assert document.sentences["speaker"].tolist() == ["Zoë", None]
    assert words["position"].tolist() == [*range(1, 10), *range(5)]
    assert words["governor"].tolist() == [2, 0, 3, -1, 7, 7, 7, 2, 3, -1, -1, 12, 10, 10]
    assert words["empty"].nonzero()[0].tolist() == [9]
    assert (words["lemma"][7], words["has_lemma"][7]) == (None, False)
    assert words["misc"][0] == "Discourse=ROOT"
    assert markables["entity"].tolist() == ["e2", "e1", "e3", "e4"]
    assert markables["head"].tolist() == [2, 0, 9, 12]
    assert document.spans(0) == ((0, 2), (5, 7))
    assert markables["attributes"][1] == "etype=person|other=note:owner"


def test_round_trip_after_the_database(read, write, story):
    (document,) = read(story)
    document.words["position"] = document.words["position"].astype(float)
    document.words["lemma"][7] = "one"
    assert write([document], "conllu") == story


def test_fields_follow_the_header(read, write):
    text = "# newdoc id = a\n# global.Entity = etype-GRP\n"
    text += "1\tI\t_\t_\t_\t_\t_\t_\t_\tEntity=(per-7)\n\n"
    (document,) = read(text)
    assert (document.markables["entity"][0], document.markables["head"][0]) == ("7", NO_ROW)
    assert write([document], "conllu") == text


def test_updates_show(read, write, story):
    (document,) = read(story)
    document.markables["entity"][3] = "e1"
    document.markables["head"][3] = 11
    document.sentences["speaker"][0] = "Max"
    document.words["space_after"][[3, 10]] = [True, False]
    text = write([document], "conllu")
    assert "Entity=(e1-place-1" in text
    assert "# speaker = Max" in text
    assert write(read(text), "text") == "Ann's dog barked , a big one.\n\nLeftthe café.\n"


def test_ids_are_kept_apart_between_documents(read, write, story):
    documents = read(story) * 2
    text = write(documents, "conllu")
    assert "SplitAnte=d2.e1<d2.e3,d2.e2<d2.e3" in text
    assert udapi_entities(text) == our_entities(documents)


def test_response_has_heads_and_nothing_gold(read, write, story):
    (document,) = read(story.replace("eid-etype", "GRP-etype"))
    run = markable_table([Markable(0, 2, 2, "1", None, "etype=animal"), Markable(11, 12, 12, "1")])
    responses = [
        as_response(document.with_markables(each)) for each in (markable_table([]), run, run)
    ]
    text = write(responses, "conllu")
    for gold in ("animal", "Bridge", "SplitAnte", "Discourse", "salient", "transition", "GRP"):
        assert gold not in text
    assert "Entity=(e1--3" in text
    assert udapi_entities(text) == [["Ann 's dog", "the café"]] * 2
    assert "Discourse" in document.words["misc"][0]


def test_from_conll2012(read, write, sample):
    documents = read(sample("story.conll"))
    text = write(documents, "conllu")
    assert "# text = Ann Lee fed her dog\n" in text
    assert udapi_entities(text) == our_entities(documents) == our_entities(read(text))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("Entity=e4)|", "", 26, "opens but never closes"),
        ("|Entity=(e4-place-2", "", 27, "closes but never opened"),
        ("e4-place-2", "e4-place-3", 26, "outside its mention"),
        ("(e3--1)", "e3", 24, "not brackets"),
        ("\tbig\tADJ", "\tADJ", 17, "9 columns"),
        ("8\tamod", "10\tamod", 17, "outside the sentence"),
        ("3\tappos", "7\tappos", 17, "cycle"),
        ("7\tbig", "8\tbig", 17, "7 is due"),
        ("1-2\t", "1-20\t", 10, "not a range"),
        ("\tbig\tbig", "\tb\0g\tbig", 17, "NUL"),
        ("eid-etype", "id-etype", 11, "no field eid"),
    ],
)
def test_errors(read, story, old, new, line, cause):
    with pytest.raises(FileError, match=cause) as error:
        read(story.replace(old, new))
    assert error.value.line == line


@pytest.mark.parametrize(
    "name", ["gum/dev/GUM_bio_byron", "ontogum/dev/GUM_bio_byron", "pdtc/dev/faust"]
)
def test_real_corpora(corpora, write, name):
    path = corpora / f"{name}.conllu"
    documents = list(read_documents([path], ReadOptions(), pytest.fail))
    assert write(documents, "conllu") == path.read_text(encoding="utf-8")
    assert udapi_entities(write(map(as_response, documents), "conllu")) == our_entities(documents)


@pytest.mark.parametrize("cells", ["\t big \tADJ", "\t\tbig\tADJ", "  big  ADJ"])
def test_spaces_around_cells(read, write, story, cells):
    assert write(read(story.replace("\tbig\tADJ", cells)), "conllu") == story


def test_an_empty_cell_is_missing(read, story):
    (document,) = read(story.replace("\tbig\tADJ", "\t\tADJ"))
    assert (document.words["lemma"][6], document.words["has_lemma"][6]) == (None, False)


def test_a_long_row_does_not_make_up_for_a_short_one(read):
    with pytest.raises(FileError, match="input:1: 9 columns"):
        read("1\ta" + "\t_" * 7 + "\n2\tb" + "\t_" * 9, format="conllu")
