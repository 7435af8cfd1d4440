import pytest

from tests.preprocess.layout.reading import read


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("Chapter 1\nAnn woke.", "Chapter 1 ¶ Ann woke."),
        ("CHAPTER IV.\n“No.”", "CHAPTER IV. ¶ “No.”"),
        ("FOR SALE\nOak table.", "FOR SALE ¶ Oak table."),
        ("Team news\nRosa Diaz has moved to sales.", "Team news ¶ Rosa Diaz has moved to sales."),
        ("Hi Tom,\nthe key is here.", "Hi Tom, ‖ the key is here."),
        ("Best regards,\nAnn Lee\nSales", "Best regards, ‖ Ann Lee ‖ Sales"),
        ("Ann came home\nShe was tired", "Ann came home ‖ She was tired"),
    ],
)
def test_a_line_that_stands_alone(text, prose):
    assert read(text) == prose


@pytest.mark.parametrize(
    "text",
    [
        "Yesterday Anna\nBerg sold her old house to the baker on the hill.",
        "A Letter to\nThe Times was written and sent on the very same day.",
        "Ann visited\nParis with her brother and his two small children.",
        "Dear Jane, I am so\nglad of it.",
        "How doth the little crocodile\nImprove his shining tail",
    ],
)
def test_a_wrapped_line_runs_on(text):
    assert read(text) == " ".join(text.split())
