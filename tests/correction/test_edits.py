import pytest

from sucre import SucreError
from sucre.correction.documents import entity_name
from sucre.correction.edits import Edits
from tests.correction.story import mentions, numbered_from, story, written

ANN, FRIEND, HER, SHE, HIM = 1, 2, 3, 4, 5


@pytest.fixture
def edits():
    return Edits(story(), mentions("0 2 6 | 2-4 | 8"))


def then(edited):
    return Edits(story(), numbered_from(1, edited.mentions))


@pytest.mark.parametrize(
    ("action", "arguments", "chains", "description"),
    [
        ("add", [[(7, 7)]], "0 2 6 | 2-4 | 7 | 8", "Added “thanked”"),
        (
            "add",
            [[(10, 10), (7, 7)], HIM],
            "0 2 6 | 2-4 | 7,10 8",
            "Added “thanked … left” to “him”",
        ),
        (
            "resize",
            [FRIEND, [(3, 3), (4, 4)]],
            "0 2 6 | 3-4 | 8",
            "Resized “her old friend” to “old friend”",
        ),
        ("delete", [HER], "0 6 | 2-4 | 8", "Deleted “her”"),
        ("move", [SHE, FRIEND], "0 2 | 2-4 6 | 8", "Moved “She” to “her old friend”"),
        ("merge", [SHE, HIM], "0 2 6 8 | 2-4", "Merged “Ann” into “him”"),
        ("split", [HER], "0 6 | 2-4 | 2 | 8", "Split “her” from “Ann”"),
        ("split", [HER, True], "0 | 2-4 | 2 6 | 8", "Split “her” and 1 more from “Ann”"),
        ("add_zero", [10], "0 2 6 | 2-4 | 8 | 10-9", "Added “∅ (left)”"),
        ("confirm", [HIM], "0 2 6 | 2-4 | 8", "Confirmed “him”"),
    ],
)
def test_each_edit(edits, action, arguments, chains, description):
    edited = getattr(edits, action)(*arguments)
    assert (written(edited.mentions), edited.description) == (chains, description)


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        ("add", [[(2, 4)]], "is a markable already"),
        ("add", [[(11, 12)]], "only the document's"),
        ("add", [[(-1, 0)]], "only the document's"),
        ("resize", [HER, [(2, 4)]], "is a markable already"),
        ("resize", [HER, [(3, 2)]], "at least one word"),
        ("delete", [99], "no markable 99"),
        ("move", [HER, SHE], "in one entity already"),
        ("split", [HIM], "alone in its entity"),
        ("split", [ANN, True], "first of its entity"),
        ("name", [ANN, "x" * 101], "up to 100 characters"),
        ("name", [ANN, "a\0b"], "no control characters"),
        ("add_zero", [1, 9], "a word of its sentence"),
        ("add_zero", [1, 1, "verb"], "has a syntactic role"),
    ],
)
def test_refusals(edits, action, arguments, cause):
    with pytest.raises(SucreError, match=cause):
        getattr(edits, action)(*arguments)


def names(edited):
    return {each.site: each.name for each in edited.mentions if each.name}


def test_a_name_belongs_to_one_entity_and_follows_it(edits):
    named = then(edits.name(HIM, "  Old\nTom "))
    with pytest.raises(SucreError, match="another entity is named “Old Tom”"):
        named.name(ANN, "Old Tom")
    assert names(named.move(HIM, FRIEND)) == {"2-4": "Old Tom", "8-8": "Old Tom"}
    assert names(named.move(SHE, HIM)) == {"6-6": "Old Tom", "8-8": "Old Tom"}
    assert names(then(named.move(SHE, HIM)).split(SHE)) == {"8-8": "Old Tom"}
    assert names(named.name(HIM, "")) == {}


def test_a_chain_keeps_its_number_and_a_new_one_takes_the_lowest():
    edits = Edits(story(), mentions("0 | 2 6 | 2-4 | 8"))
    numbers = {each.site: each.entity for each in edits.move(HIM, FRIEND).mentions}
    assert [numbers[site] for site in ("2-2", "6-6", "2-4", "8-8")] == [2, 2, 1, 1]
    assert numbers["0-0"] not in (1, 2)
    assert {e.entity for e in edits.merge(SHE, ANN).mentions if e.site in ("0-0", "6-6")} == {2}


def test_a_new_markable_gets_its_head(edits):
    assert [each.head for each in edits.add([(3, 5)]).mentions if each.site == "3-5"] == [4]


def test_ids_are_no_names():
    labels = ["7", "e12", "d1.e3", "set_4", None, "Ann", "Room 101"]
    assert [*map(entity_name, labels)] == [None] * 5 + ["Ann", "Room 101"]
