import pytest

from sucre.preprocess.dialogue.quotations import LONGEST_QUOTATION


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "„“", "«»", "»«", ("``", "''")])
def test_each_style_of_marks(turns, marks):
    quotation = "{} Come in , {}".format(*marks)
    assert turns(f"{quotation} said Mary .") == [(quotation, "Mary", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The boys ' dog barked at the girls ’ cat .", []),
        ("It ended . ”\nShe left .", []),
        ("He read the name ' Earnshaw . '\nI said nothing .", []),
        ("“ He said ‘ no ’ to me . ”", ["“ He said ‘ no ’ to me . ”"]),
        ("“ Never closed .\n¶ She left .", ["“ Never closed ."]),
        ("“ One .\n¶ “ Two . ”\n¶ “ Three . ”", ["“ One . “ Two . ”", "“ Three . ”"]),
    ],
)
def test_what_counts_as_quoted(turns, text, expected):
    assert [words for words, *_ in turns(text)] == expected


def test_a_stray_mark_does_not_swallow_the_document(turns):
    [(words, *_)] = turns("“" + " so" * 2 * LONGEST_QUOTATION)
    assert len(words.split()) == LONGEST_QUOTATION + 1
