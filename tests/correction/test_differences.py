import pytest
from hypothesis import given

from sucre.correction.differences import find_differences
from sucre.correction.edits import Edits
from tests.correction.story import chains, mentions, numbered_from, story, written

STORY = story()


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("0 2 6 | 8", "8 | 0 2 6", []),
        ("0 2 6", "0 6", [("only here", 2, None, None)]),
        ("0 6", "0 2 6", [("only there", None, 102, 1)]),
        ("0 | 2-4", "0 | 3-4", [("span", 2, 102, None)]),
        ("0 2 6 8", "0 2 | 6 8", [("entity", 3, 103, None)]),
        ("0 2 | 6 8", "0 2 6 8", [("entity", 3, 103, 2)]),
        ("0 6 8 | 2 10", "0 8 | 2 6 10", [("entity", 3, 103, 2)]),
    ],
)
def test_one_disagreement_is_one_difference(ours, theirs, expected):
    found = find_differences(mentions(ours), mentions(theirs, 101))
    assert [each[:4] for each in found] == expected


@given(chains, chains)
def test_taking_theirs_each_time_gives_their_chains(ours, theirs):
    ours, theirs = mentions(ours), mentions(theirs, 101)
    for _ in range(2 * (len(ours) + len(theirs))):
        if differences := find_differences(ours, theirs):
            ours = numbered_from(1, Edits(STORY, ours).settle(differences[0], theirs).mentions)
    assert written(ours.values()) == written(theirs.values())
    assert not find_differences(ours, theirs)
