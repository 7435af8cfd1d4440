import pytest

from sucre.preprocess.prepare import prepare


@pytest.mark.parametrize(
    ("text", "alias", "acronym"),
    [
        ("Mr. John Smith of Leeds", "john smith", "js"),
        ("the U.S.", "us", None),
        ("the United States of America", "united states of america", "usa"),
        ("the Coca - Cola Company", "coca cola company", "ccc"),
        ('Tom " Red " Miller', "tom red miller", "trm"),
        ("the King", "king", None),
        ("the mayor of Leeds", None, None),
        ("She", None, None),
        (
            "Mr./PROPN/0/root John/PROPN/1/flat Smith/PROPN/1/flat of/ADP/5/case Ely/PROPN/1/nmod",
            "john smith",
            "js",
        ),
        (
            "United/VERB/2/amod States/PROPN/0/root of/ADP/4/case America/PROPN/2/nmod",
            "united states of america",
            "usa",
        ),
        (
            "Ajax/PROPN/2/nmod:desc Jan/PROPN/0/root de/X/2/flat Wit/PROPN/2/flat",
            "jan de wit",
            "jdw",
        ),
    ],
)
def test_alias_and_acronym(read, text, alias, acronym):
    markables = prepare(read(text), "en").markables
    assert (markables["alias"][0], markables["acronym"][0]) == (alias, acronym)
