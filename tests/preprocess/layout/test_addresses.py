import pytest

from tests.preprocess.layout.reading import read


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("See https://example.org/it_(he)?a=1&b=2.", "See □."),
        ("(at www.example.dev/it), or s3://bucket/it!", "(at □), or □!"),
        ("Ask ann.lee+it@mail.example, or <bob@example.org>.", "Ask □, or □."),
        ("Ann (ann@example.org) wrote example.com/it", "Ann wrote □"),
        ("http://example.org/" + "a/" * 2000 + "b, she said", "□, she said"),
        ("Amazon.com sold it and/or 2 @ 5", "Amazon.com sold it and/or 2 @ 5"),
    ],
    ids=range(6),
)
def test_an_address_ends_before_the_punctuation(text, prose):
    assert read(text) == prose
