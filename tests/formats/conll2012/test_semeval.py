import pytest

from sucre.corpus.errors import SucreError


@pytest.fixture
def story(sample):
    return sample("story.semeval")


@pytest.mark.parametrize(
    ("setting", "lemma", "tag", "governor", "names"),
    [
        ("gold", "Ada", "NNP", 1, ["B-person", "I-person", None]),
        ("regular", "ada", "NN", 2, [None, "B-org", None]),
    ],
)
def test_settings(read, write, entities, story, setting, lemma, tag, governor, names):
    (document,) = read(story, setting=setting)
    words = document.words
    assert document.name == "news/story.xml"
    assert (words["lemma"][0], words["xpos"][0], words["governor"][0]) == (lemma, tag, governor)
    assert words["ner"][:3].tolist() == names
    assert entities(document) == [[((0, 1),), ((3, 3),)], [((3, 4),), ((5, 5),)]]
    assert write([document], "semeval") == story


def test_edits_go_to_the_columns_that_were_read(read, write, story):
    (document,) = read(story, setting="regular")
    document.words["xpos"][0] = "FW"
    document.words["ner"][:2] = "B-place", "I-place"
    first, second = (line.split("\t") for line in write([document], "semeval").split("\n")[1:3])
    assert first[4:6] == ["NNP", "FW"]
    assert (first[12:14], second[13]) == (["(person", "(place"], "place)")


def test_an_empty_set_is_pointed_out(read, write, sample):
    text = write(read(sample("story.conll")), "semeval")
    warnings = []
    read(text, warnings.append, setting="regular")
    assert ["predicted columns are empty; give --setting gold" in w for w in warnings] == [True]


def test_refusals(read, story):
    with pytest.raises(SucreError, match="input:4: 17 columns, where its sentence has 18"):
        read(story.replace("\tVBN", ""))
    with pytest.raises(SucreError, match="input:1: 2 columns, where SemEval-2010"):
        read("1\tHi\n", format="semeval")
    with pytest.raises(SucreError, match="did you mean regular"):
        read(story, setting="regualr")


def test_a_wide_conll2012_document_named_1_is_not_taken_for_semeval(read):
    rows = "".join(f"1\t0\t{number}\tHi" + "\t-" * 14 + "\n" for number in range(2))
    (document,) = read(f"#begin document (1); part 000\n{rows}#end document\n")
    assert document.words["string"].tolist() == ["Hi", "Hi"]
