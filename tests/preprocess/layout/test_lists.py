import pytest

from tests.preprocess.layout.reading import read

either = pytest.mark.parametrize("markup", [None, "plain"])


@either
@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("We need\n• milk\n•eggs\nThe shop shuts", "We need ¶ milk ¶ eggs ¶ The shop shuts"),
        ("Here is all that we need\n- milk\n- eggs", "Here is all that we need ¶ milk ¶ eggs"),
        ("Do this:\n1) open\n2) shut\nThe end", "Do this: ¶ open ¶ shut ¶ The end"),
        ("(a) open\n(b) shut", "open ¶ shut"),
        ("| a | b |\n|---|:-:|\n| Ann | Bob |\nso", "a ‖ b ¶ Ann ‖ Bob ¶ so"),
        ("Ann\tcook\nBob\tpilot", "Ann ‖ cook ¶ Bob ‖ pilot"),
        ("Ann     cook\nBruno   pilot", "Ann ‖ cook ¶ Bruno ‖ pilot"),
        ("She asked:\n> is it\n> late\nno", "She asked: ¶ is it late ¶ no"),
    ],
)
def test_items_rows_and_quoted_lines(text, prose, markup):
    assert read(text, markup) == prose


@either
@pytest.mark.parametrize(
    "text",
    [
        "He sold the house\n- the old one - and left.",
        "She was born in\n1984. Her father was a cook.",
        "It is told in chapter\n12. Then it ends.",
        "It holds if the sum is\n> 5 and not else.",
        "Either a | b holds,\nor   it does not.",
    ],
)
def test_a_wrapped_line_is_no_item(text, markup):
    assert read(text, markup) == " ".join(text.split())


def test_a_bar_in_code_divides_no_cell():
    assert read("| `a|b` | c \\| d |") == "□ ‖ c | d"
