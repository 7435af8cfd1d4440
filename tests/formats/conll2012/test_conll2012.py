import numpy as np
import pytest

from sucre.corpus.errors import FileError, SucreError
from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.prepare import prepare

NAMED = "id,form,lemma,number,gender,head,deprel,speaker,paragraph,ner,coref"


def document_of(*rows):
    return "\n".join(["#begin document (d); part 0", *rows, "", "#end document\n"])


def test_standard_columns(read, write, sample, entities):
    first, second = documents = read(sample("story.conll"))
    assert (first.name, second.name) == ("story", "story_part1")
    assert first.words["ner"].tolist() == ["B-PER", "I-PER", None, None, None, "B-PER"]
    assert first.words["lemma"].tolist() == [None, None, "feed", None, None, None]
    assert first.sentences["speaker"].tolist() == ["Zoë", None]
    assert entities(first) == [[((0, 1),), ((3, 3),)], [((3, 4),), ((5, 5),)]]
    assert write(documents, "conll2012") == sample("story.conll")


def test_named_columns(read, write, sample):
    (document,) = read(sample("named.conll"), columns=NAMED)
    assert document.words["feats"][[0, 1, 3]].tolist() == [
        "Gender=Fem|Number=Sing",
        None,
        "Number=Sing",
    ]
    assert document.words["governor"].tolist() == [-1, 3, 3, 0, -1]
    assert document.words["ner"].tolist() == [None, None, "B-LOC", "I-LOC", None]
    assert document.text(0) == "Fin de le Mans Eux"
    assert write([document], "text") == "Fin du Mans\n\nEux\n"
    assert write([document], "conll2012") == sample("named.conll")


def test_updates_show(read, write, sample):
    (document,) = read(sample("named.conll"), columns=NAMED)
    document.words["feats"][4] = "Gender=Fem|Number=Plur"
    document.words["ner"][4] = "B-PER"
    document.sentences["speaker"][1] = "Max"
    document.markables["entity"][0] = "9"
    assert "1\tEux\tlui\tpl\tfem\t0\troot\tMax\t1\t(PER)\t9)\n" in write([document], "conll2012")


def test_empty_last_column_with_or_without_its_tab(read, write):
    text = document_of("d\t0\t0\tA\t_\t(1)", "d\t0\t1\tb\t_\t", "", "d\t0\t0\tc\t_\t")
    assert write(read(text), "conll2012") == text
    assert write(read(text.replace("\t\n", "\n")), "conll2012") == text


def test_duplicate_spans_in_two_columns(read, entities):
    (document,) = read(document_of("a (1(1", "b 1)1)"))
    assert entities(document) == [[((0, 1),), ((0, 1),)]]


def test_what_a_format_cannot_hold(read, write, sample):
    with pytest.raises(SucreError, match="'Ann 's dog a big one' is discontinuous"):
        write(read(sample("story.conllu")), "conll2012")
    warnings = []
    text = write(read(sample("named.conll"), columns=NAMED), "conllu", warnings.append)
    assert len(warnings) == 1
    assert "runs past the end of its sentence" in warnings[0]
    assert read(text)[0].text(0) == "le Mans"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\t1)\n", "\t-\n", 2, "opens but never closes"),
        ("\tVBD", "", 4, "12 columns, where its sentence has 13"),
        ("(2|(1)", "(2|1", 5, "not brackets"),
        ("#end document\n", "", 1, "no end"),
        ("0\t2\tfed", "0\tx\tfed", 4, "--columns"),
    ],
)
def test_errors(read, sample, old, new, line, cause):
    with pytest.raises(FileError, match=cause) as error:
        read(sample("story.conll").replace(old, new))
    assert error.value.line == line


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("word,coref", "no column 'word'"),
        ("_,coref", "form"),
        ("form,form", "twice"),
        ("form,coref", "names 2"),
    ],
)
def test_wrong_column_names(read, sample, columns, cause):
    with pytest.raises(SucreError, match=cause):
        read(sample("story.conll"), columns=columns)


@pytest.mark.parametrize(
    ("folder", "columns"),
    [
        ("litbank", None),
        ("openboek", None),
        ("gerdracor", "_,_,_,form,xpos,parse,lemma,number,gender,speaker,_,_,_,_,coref"),
        ("democrat", "id,form,lemma,upos,_,feats,head,deprel,_,_,speaker,paragraph,ner,_,coref"),
    ],
)
def test_real_corpora(corpora, write, folder, columns):
    path = min((corpora / folder / "dev").iterdir())
    documents = read_documents([path], ReadOptions(columns=columns), pytest.fail)
    assert write(documents, "conll2012") == path.read_text(encoding="utf-8")


def test_derived_dependencies_leave_blank_cells_blank(read, write):
    text = (
        "#begin document (d); part 000\n"
        "1\tAnn\tNNP\t(TOP(S(NP*)\t_\t-\t(1)\n2\tleft\tVBD\t(VP*)))\t_\t-\t-\n\n#end document\n"
    )
    (document,) = read(text, columns="id,form,xpos,parse,head,deprel,coref")
    prepare(document, "en")
    assert write([document], "conll2012") == text
    (other,) = read(write([document], "semeval"))
    assert other.words["deprel"].tolist() == ["nsubj", "root"]


def test_ids_on_the_words_inside_a_mention(read, write, entities):
    text = document_of("a\t(1", "b\t1|(2", "c\t2|1", "d\t1|2)", "e\t1)", "f\t-")
    (document,) = read(text)
    assert entities(document) == [[((0, 4),)], [((1, 3),)]]
    assert write([document], "conll2012") == text
    document.markables = document.markables.take(np.array([1]))
    assert "a\t-\nb\t(2\nc\t2\nd\t2)\ne\t-\n" in write([document], "conll2012")
    with pytest.raises(FileError, match="input:7: the coreference cell '1'"):
        read(text.replace("f\t-", "f\t1"))


def test_only_the_sources_names_are_written_for_entities(read, write):
    text = document_of("a\t(person-1-Bo_Li)", "b\t(thing-2(person-1-Bo_Li)", "c\tthing-2)")
    text = text.replace("#", "# ")
    assert write(read(text), "conll2012") == text
    (document,) = read(document_of("a\t(7)"))
    document.markables["entity"][0] = "Bo"
    assert write([document], "conll2012") == document_of("a\t(0)")


@pytest.mark.parametrize("format", ["conll2012", "semeval"])
def test_touching_markables_are_kept_with_a_warning(read, write, entities, format):
    rows = "a\t(1|(2", "b\t1)|(1", "c\t1)|2)|(3", "d\t3)|(3)"
    (document,), notes = read(document_of(*rows)), []
    assert entities(read(write([document], format, notes.append))[0]) == entities(document)
    assert ["'b c' begins on the last word" in note for note in notes] == [True]
