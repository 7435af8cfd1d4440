"""The shipped files on binding and centering."""

import pytest

from sucre.fdl.compiler import compile_text
from tests.fdl.engines import Engines, all_links
from tests.fdl.sentences import parsed

SHE = "Case=Nom|Gender=Fem|Number=Sing|Person=3|PronType=Prs"
HER, HE = SHE.replace("Nom", "Acc"), SHE.replace("Fem", "Masc")
HERSELF = f"{HER}|Reflex=Yes"
ANN, BOB = "Ann/PROPN/{}/{}/Number=Sing", "Bob/PROPN/{}/{}/Number=Sing"


def values(connection, name, *sentences):
    """By the positions of a link's heads, the value of each feature."""
    engines = Engines(connection, [parsed(*sentences)])
    program, (document,) = engines.compile(f'include "{name}"'), engines.documents
    rows = engines.numpy(program)
    assert engines.sql(program) == rows
    names = [feature.name.removeprefix(f"{name}_") for feature in program.at("link")]
    heads = (document.markables["head"][ends] + 1 for ends in all_links(document))
    return {
        (a, b): dict(zip(names, row, strict=True)) for a, b, row in zip(*heads, rows, strict=True)
    }


def test_binding(connection):
    found = values(
        connection,
        "binding",
        # 1-8: Ann told Bob to defend herself against her
        f"{ANN.format(2, 'nsubj')} told/VERB/0/root {BOB.format(2, 'iobj')} to/PART/5/mark "
        f"defend/VERB/2/xcomp herself/PRON/5/obj/{HERSELF} against/ADP/8/case her/PRON/5/obl/{HER}",
        # 9-12: She likes Ann's mother
        f"She/PRON/2/nsubj/{SHE} likes/VERB/0/root {ANN.format(4, 'nmod:poss')} mother/NOUN/2/obj",
        # 13-16: Ann's mother likes her
        f"{ANN.format(2, 'nmod:poss')} mother/NOUN/3/nsubj likes/VERB/0/root her/PRON/3/obj/{HER}",
        # 17-19: She is boss
        f"She/PRON/3/nsubj/{SHE} is/AUX/3/cop boss/NOUN/0/root",
    )
    assert [found[a, 6]["principle_a"] for a in (1, 3)] == [False, True]
    assert [found[a, 6]["coarguments"] for a in (1, 3)] == [False, True]
    assert [found[a, 8]["violates_b"] for a in (1, 3)] == [False, True]
    assert [found[a, 16]["violates_b"] for a in (9, 13, 14)] == [False, False, True]
    assert [found[link]["violates_c"] for link in [(9, 11), (1, 11), (17, 19)]] == [1, 0, 0]
    assert found[9, 11]["principle_a"] is found[9, 11]["violates_b"] is None


def test_centering(connection):
    found = values(
        connection,
        "centering",
        f"{ANN.format(2, 'nsubj')} met/VERB/0/root {BOB.format(2, 'obj')}",
        f"She/PRON/2/nsubj/{SHE} likes/VERB/0/root {BOB.format(2, 'obj')}",
        f"{BOB.format(2, 'nsubj')} called/VERB/0/root her/PRON/2/obj/{HER}",
        f"He/PRON/2/nsubj/{HE} waited/VERB/0/root",
    )
    links = [(1, 4), (4, 9), (6, 9), (7, 10), (1, 9), (3, 6)]
    assert [found[link]["transition"] for link in links] == [
        *("continue", "retain", "rough shift", "smooth shift", None, None)
    ]
    assert [found[a, 4]["preferred1"] for a in (1, 3)] == [True, False]
    assert [found[a, 4]["better_centers"] for a in (1, 3)] == [0, 1]
    assert [found[a, 10]["nearer_subject"] for a in (1, 6, 7)] == [None, True, False]


@pytest.mark.parametrize("other", ["soon", "universal", "en"])
def test_they_go_with_any_set_in_any_order(other):
    def features(*names):
        program = compile_text("".join(f'include "{name}"\n' for name in names) + "mine: 1")
        return {feature.name: feature for feature in program.at("link")}

    alone = features(other)
    after, before = (features(*["binding", "centering", other][::step]) for step in (1, -1))
    assert after == before and alone.items() < after.items()
    assert {after[name].group for name in after.keys() - alone.keys()} == {"binding", "centering"}
