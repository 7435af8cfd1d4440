import pytest

from sucre.corpus.errors import SucreError
from sucre.evaluation.scoring import pair_documents
from tests.evaluation.documents import document


def named(*names):
    return (document(f"about {name}", name=name) for name in names)


def test_documents_pair_by_name_in_the_order_of_the_key():
    pairs = pair_documents(named("one", "two"), named("two", "one"))
    assert [(key.name, response.name) for key, response in pairs] == [("one",) * 2, ("two",) * 2]


def test_two_lone_documents_with_the_same_words_pair_whatever_their_names():
    assert len(pair_documents([document("a b", name="key")], [document("a b", name="out")])) == 1


@pytest.mark.parametrize(
    ("keys", "responses", "message"),
    [
        (["one", "two"], ["one", "twoo"], "'twoo' is not in the key; did you mean two"),
        (["one"], ["two"], "'two' is not in the key"),
        (["one", "two", "three"], ["one"], "lacks the key's document 'two' and 1 more"),
        (["one"], ["one", "one"], "response has two documents named 'one'"),
        (["one", "one"], ["one"], "key has two documents named 'one'"),
        ([], ["one"], "key has no documents"),
    ],
)
def test_documents_that_do_not_pair(keys, responses, message):
    with pytest.raises(SucreError, match=message):
        pair_documents(named(*keys), named(*responses))


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("a / x c", "conllu", "key has 'b' in sentence 2, and the response has 'x' in sentence 2"),
        ("a / c", "conll2012", "key has 'b' in sentence 2, and the response has 'c'"),
        ("a / b", "conllu", "key has 'c' in sentence 2, and the response has only 2 words"),
        ("a / b c d", "conllu", "key has only 3 words, and the response has 'd'"),
    ],
)
def test_words_that_do_not_line_up(text, format, message):
    with pytest.raises(SucreError, match=message):
        pair_documents([document("a / b c")], [document(text, format=format)])


@pytest.mark.parametrize(("text", "format"), [("a #1:obj b", "conllu"), ("_ _", "conll2012")])
def test_empty_nodes_and_masked_words_line_up(text, format):
    assert len(pair_documents([document("a b")], [document(text, format=format)])) == 1


@pytest.mark.parametrize("flipped", [False, True])
def test_parts_pair_with_the_names_that_e2e_coref_gives_them(flipped):
    parts = {"a_1": "a_1_0", "a": "a_0", "a_part1": "a_1", "a_part10": "a_10"}
    sides = [[document("x", name=name) for name in names] for names in (parts, parts.values())]
    if flipped:
        sides.reverse()
    pairs = pair_documents(sides[0], sides[1][::-1])
    assert [(a.name, b.name)[:: -1 if flipped else 1] for a, b in pairs] == list(parts.items())


def test_unnamed_documents_pair_in_order_if_their_words_agree():
    def unnamed(*texts):
        documents = [document(text, name=f"out-{text}") for text in texts]
        for each in documents:
            each.features["unnamed"] = True
        return documents

    pairs = pair_documents(named("one", "two"), unnamed("about one", "_ _"))
    assert [response.name for _, response in pairs] == ["out-about one", "out-_ _"]
    with pytest.raises(SucreError, match="is not in the key"):
        pair_documents(named("one", "two"), unnamed("about two", "about one"))
