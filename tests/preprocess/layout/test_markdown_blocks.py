import pytest

from tests.preprocess.layout.reading import read


@pytest.mark.parametrize("markup", [None, "markdown"])
@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("# News #\nAnn left\nearly.", "News ¶ Ann left early."),
        ("Minutes\n=======\nAnn spoke", "Minutes ¶ Ann spoke"),
        ("- one\n  more\n  - two\n1. three", "one more ¶ two ¶ three"),
        ("> Ann\n> left\n>\n> > so\n\nBob", "Ann left ¶ so ¶ Bob"),
        ("Run:\n```sh\nit --now\n\n# it\n```\nDone", "Run: ¶ Done"),
        ("Run:\n\n~~~\nprint(it)\n~~~\n\nDone", "Run: ¶ Done"),
        ("1. Run\n\n   ```\n   it\n   ```\n2. Stop", "Run ¶ Stop"),
        ("Cut short:\n```python\nfor it in", "Cut short:"),
        ("Run:\n\n    for it in items:\n        print(it)\n\nDone", "Run: ¶ Done"),
        ("---\ntitle: it\n---\nAnn", "Ann"),
        ("Ann\n\n* * *\n\nBob", "Ann ¶ Bob"),
        ("See [it][1].\n\n[1]: https://example.org 'A title'", "See it."),
        ("Ann[^1]\n\n[^1]: Lee", "Ann ¶ Lee"),
        ("1984. It was cold.", "1984. It was cold."),
    ],
)
def test_blocks(text, prose, markup):
    assert read(text, markup) == prose


@pytest.mark.parametrize(
    "block",
    [
        "    My dear Jane, I am well (and\n    so is he); write to me.",
        "    Twinkle, twinkle, little bat!\n    How I wonder",
        "\tShe paused\n\tand left",
    ],
)
def test_indented_prose_is_code_only_in_what_is_known_to_be_markdown(block):
    text = f"She wrote:\n\n{block}"
    assert read(text) == "She wrote: ¶ " + " ".join(block.split())
    assert read(text, "markdown") == "She wrote:"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_tildes_between_scenes_are_no_fence(gap):
    assert read(gap.join(["One.", "~~~", "She left.", "~~~", "Two."])) == "One. ¶ She left. ¶ Two."


def test_a_reply_under_a_quoted_line_is_not_part_of_it():
    assert read("> is it late\nyes it is") == "is it late ¶ yes it is"


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_no_depth_of_nesting_loses_the_text(mark):
    assert read(mark * 3000 + "Ann\n\nBob").endswith("Ann ¶ Bob")
