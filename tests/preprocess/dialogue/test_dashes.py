import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "— Ven — dijo Ana — .\nEs tarde .\n¶ — Voy .",
            [("— Ven — — . Es tarde .", "Ana"), ("— Voy .", None)],
        ),
        ("— ¿ Vienes ?\n— preguntó Ana .\n¶ Nadie habló .", [("— ¿ Vienes ? —", "Ana")]),
        ("— Ven .\n— Voy .", [("— Ven .", None), ("— Voy .", None)]),
        ("La casa — la nueva — ardió .\n¶ Nadie — dijo Ana — lo vio .", []),
        (
            "— Dijo « no » y calló .\n¶ « Sí » , dijo Ana .",
            [("— Dijo « no » y calló .", None), ("« Sí »", "Ana")],
        ),
    ],
)
def test_a_dash_opens_a_turn(turns, text, expected):
    assert [(words, speaker) for words, speaker, _ in turns(text, language="es")] == expected


def test_in_english_it_opens_none(turns):
    assert turns("— Come in — said Mary .") == []


def test_without_paragraphs_a_turn_lasts_until_the_narration(turns):
    text = "—/PUNCT/_ Ven/VERB/_\nCreo/VERB/Person=1\nSalió/VERB/Person=3|Tense=Past\nFin/NOUN/_"
    assert turns(text, "string upos feats", "es") == [("— Ven Creo", None, None)]


def test_any_verb_just_after_a_quotation_says_who_speaks(turns):
    text = "«/PUNCT/_ Sí/INTJ/_ »/PUNCT/_ sonrió/VERB/Person=3 Ana/PROPN/_"
    assert turns(text, "string upos feats", "es") == [("« Sí »", "Ana", None)]
