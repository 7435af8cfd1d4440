import pytest

from tests.preprocess.layout.reading import read


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("***Ann*** and __Bob__'s ~~old~~ *car*", "Ann and Bob's old car"),
        ("“_You_ tell me, _and I\r\nlisten_.”", "“You tell me, and I listen.”"),
        ("un**believ**able, _un_kind, any_body_", "unbelievable, unkind, anybody"),
        ("_Ann left.\n\nBob too._", "Ann left. ¶ Bob too."),
        ('[the *new* guide](a_(b) "it") is out', "the new guide is out"),
        ("[![a *b*](c.svg)](d) Ann ![it](e.png) left", "Ann left"),
        ("`it()` calls ``a `*b*` c``, in `Row`s", "□ calls □, in □"),
        ('`"a"` or `-`, then `b` and `(c`', "□ or □, then □ and □"),
        ("the parser (`it`) works", "the parser works"),
        (r"\*Ann\* C:\Users", r"*Ann* C:\Users"),
        ("- [x] ring\n- [ ] write", "ring ¶ write"),
    ],
)
def test_marks_go_and_their_text_stays(text, prose):
    assert read(text) == prose


@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 * 4 is 2*3*4, not x**2 + y**2",
        "``No,'' she said. ``It is `odd' here.''",
        "`One,' said Ann, `or two.'",
        "I don`t think it`s late",
        "a snake_case_name and Mr. ____ [sic]",
    ],
)
def test_plain_text_keeps_its_own_signs(text):
    assert read(text) == text
