"""Files whose columns are not CoNLL-2012's are read without --columns, or name its value."""

import re

import pytest

from sucre.corpus.errors import SucreError

WORDS, COREF = ["Bo", "fed", "his", "cat"], ["(1)", "-", "(2|(1)", "2)"]
ENTITIES = [[((0, 0),), ((2, 2),)], [((2, 3),)]]


def file_of(row, begin="#begin document (d); part 000"):
    """In `row`, {0} and {1} count from 0 and from 1."""
    cells = enumerate(zip(WORDS, COREF, strict=True))
    rows = [row.format(n, n + 1, word=word, coref=coref) for n, (word, coref) in cells]
    return "\n".join([begin, *(each.replace(" ", "\t") for each in rows), "", "#end document\n"])


@pytest.mark.parametrize(
    "row",
    [
        "{0} {word} {coref}",
        "{1} {word} _ _ _ _ _ _ _ _ _ _ _ _ {coref}",
        "d {0} {word} {coref}",
        "3 {1} {word} {coref}",
        "d 0 7 {0} {word} {coref}",
        "d 0 7 {word} {coref}",
        "{word} 0 {0} _ {coref}",
        "{word} {0} {coref}",
    ],
)
def test_the_words_are_found(read, write, entities, row):
    (document,) = read(file_of(row))
    assert (document.words["string"].tolist(), entities(document)) == (WORDS, ENTITIES)
    assert write([document], "conll2012") == file_of(row)


@pytest.mark.parametrize("row", ["d 0 {0} {coref}", "d 0 {0} _ {coref}", "{coref}"])
def test_a_scorers_file_needs_no_words(read, write, entities, row):
    (document,) = read(file_of(row))
    assert (set(document.words["string"]), entities(document)) == ({"_"}, ENTITIES)
    assert write([document], "conll2012") == file_of(row)


def test_heads_in_the_third_column_are_not_word_numbers(read):
    notes = []
    (document,) = read(file_of("{1} {word} 2 dep {coref}"), notes.append)
    assert document.words["string"].tolist() == WORDS
    assert ["--columns _,form,_,_,coref" in note for note in notes] == [True]


def test_multiword_rows_need_no_columns(read):
    (document,) = read("1-2\tdu\t_\n1\tde\t_\n2\tle\t(1\n3\tchat\t1)\n")
    assert document.text(0) == "le chat"


def test_ten_columns_that_end_in_brackets_are_not_conllu(read, entities):
    text = file_of("{1} {word} _ _ _ _ _ _ _ {coref}", "").replace("#end document", "")
    assert entities(read(text)[0]) == ENTITIES


@pytest.mark.parametrize("row", ["{word} NN {coref}", "d 0 {0} {word} {coref} NN", "{0} {word} NN"])
def test_a_refusal_gives_columns_that_work(read, entities, row):
    with pytest.raises(SucreError, match="input:2: the columns are not") as refusal:
        read(file_of(row))
    (document,) = read(file_of(row), columns=str(refusal.value).split("--columns ")[1])
    assert document.words["string"].tolist() == WORDS
    assert entities(document) == (ENTITIES if "coref" in row else [])


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("d 0 {0} {word} {coref} -", None),
        ("d 0 {0} {word} {coref} (9)", None),
        ("{word} {coref}", "form,_"),
    ],
)
def test_coreference_that_is_not_read_is_named(read, entities, row, columns):
    notes = []
    read(file_of(row) + file_of(row), notes.append, columns=columns)
    (named,) = re.findall(r"not read; .* --columns (\S+)", "\n".join(notes))
    assert entities(read(file_of(row), columns=named)[0]) == ENTITIES


def test_a_word_that_begins_like_a_comment(read):
    (document,) = read("#begin document d\nsee -\n#tag (1)\n# a remark\nnow -\n#end document")
    assert document.words["string"].tolist() == ["see", "#tag", "now"]


def test_columns_for_the_key_leave_a_response_of_another_format_alone(sucre, tmp_path):
    (key := tmp_path / "key.conll").write_text(file_of("{word} NN {coref}"))
    (response := tmp_path / "response.jsonl").write_text(
        '{"doc_key": "d", "sentences": [["Bo", "fed", "his", "cat"]], '
        '"clusters": [[[0, 0], [2, 2]], [[2, 3]]]}'
    )
    assert re.search(r"CoNLL +100", sucre.ok("score --columns form,_,coref", key, response))
