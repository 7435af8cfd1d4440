import pytest

from sucre.preprocess.language_check import language_warning

pytest.importorskip("spacy", reason="the stop words are spaCy's")

FRENCH = "Marie a vendu sa maison. Elle est partie. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (FRENCH, "French"),
        ("Anna hat ihr Haus verkauft.", "German"),
        ("Juan vendió su casa.", "Spanish"),
        ("Maria ha venduto la sua casa.", "Italian"),
        ("Анна продала дом.", "Cyrillic script"),
        ("他卖了房子(很大)。", "Chinese or Japanese"),
        ("彼は家を売った。", "Japanese"),
    ],
)
def test_another_language_is_named_with_what_to_do(text, language):
    warning = language_warning(text, "en-GB")
    assert f"in {language}, not English" in warning and "--model" in warning


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Dan met Ben.",
        "José García met Zoë at the café",
        "Rio de la Plata tour",
        "meeting re budget, est cost 5k",
        "del x; var el = os.path",
        "lol 😂😂 ok",
        "Ann met 王小明 today",
        'What is "достопримечательность"?',
        "She said “je ne sais pas” and he took it as a no.",
    ],
)
def test_english_of_any_kind_passes(text):
    assert language_warning(text, "en") is None


def test_a_long_text_is_judged_by_all_of_it():
    licence = "This book is for the use of anyone, and it may be copied. " * 100
    assert "French" in language_warning(licence + FRENCH * 5000, "en")
    assert language_warning(FRENCH * 100 + licence * 50, "en") is None


def test_other_models_languages():
    assert "in English, not French" in language_warning("She sold her house and left.", "fr")
    assert language_warning(FRENCH, "fr") is None
    assert language_warning("Анна продала дом.", "ru") is None
    assert language_warning(FRENCH, "unknown") is None
