import pytest

from tests.preprocess.layout.reading import read, voices

MAIL = """\
From: Ann Lee <ann@example.org>
Message-ID: <1@example.org>
To: "Roy, Bob" <bob@example.org>
Subject: the long
  invoice

I sent it.

On Mon, 3 Jun 2024 at 10:32, Bob Roy <bob@example.org>
wrote:
> I need it.
>> I made it.

I am sorry.

-----Original Message-----
From: Cy Young
To: Ann Lee; Bob Roy

I ask.
"""


def test_each_header_is_a_sentence_and_technical_ones_go():
    assert read(MAIL).startswith(
        'From: Ann Lee □ ¶ To: "Roy, Bob" □ ‖ Subject: the long invoice ¶ I sent it. ¶ On'
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_part_of_a_thread_has_its_writer(newline):
    assert voices(MAIL.replace("\n", newline), "I sent", "I need", "I made", "I am", "I ask") == [
        ("Ann Lee", "Bob Roy"),
        ("Bob Roy", "Ann Lee"),
        (None, None),
        ("Ann Lee", "Bob Roy"),
        ("Cy Young", None),
    ]


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("From: ann@example.org", "ann@example.org"),
        ("From: =?utf-8?q?Zo=C3=AB?= <z@example.org>", "Zoë"),
        ("From: Ann Lee [mailto:ann@example.org]", "Ann Lee"),
        ("**From:** Dr. Ann Lee", "Dr. Ann Lee"),
        ("From: 1990 to 2000", None),
    ],
)
def test_the_sender(header, sender):
    assert voices(f"{header}\nTo: Bob\nI agree.", "I agree") == [(sender, "Bob")]
