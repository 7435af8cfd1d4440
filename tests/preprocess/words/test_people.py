import pytest

from sucre.preprocess.prepare import prepare

MAN, WOMAN, PERSON = "person masculine", "person feminine", "person None"


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("met Mary Zork", 1, f"{WOMAN} given"),
        ("met Mary Zork", 2, f"{WOMAN} family"),
        ("met John Hill", 2, f"{MAN} family"),
        ("met President Mary Zork", 1, f"{WOMAN} title"),
        ("met Dr. Kelly", 2, f"{PERSON} family"),
        ("on Victoria Street", 1, "place neuter None"),
        ("on Lake Victoria", 2, "None None None"),
        ("in St. Louis", 2, "None None None"),
        ("in Virginia", 1, "place neuter None"),
        ("Presently Mary left", 0, "None None None"),
        ("Presently Mary left", 1, f"{WOMAN} given"),
        ("Will you , if I will", 0, "None None None"),
        ("saw Darcy and Mr. Darcy", 1, f"{MAN} family"),
        ("saw Zork and Mr. Zork and Miss Zork", 1, f"{PERSON} None"),
        ("saw Dr. Zork or Mary Zork", 2, f"{WOMAN} family"),
        ("saw John and Mrs. John Zork", 1, f"{MAN} given"),
        ("saw Victoria/B-LOC", 1, "None None None"),
        ("saw Zork/B-PER Zed/I-PER", 2, f"{PERSON} family"),
    ],
)
def test_names(read, text, word, expected):
    words = prepare(read(text, "string ner"), "en").words
    found = (words[name][word] for name in ("semantic_class", "natural_gender", "name_part"))
    assert " ".join(map(str, found)) == expected


def test_a_name_corrects_a_taggers_gender(read):
    document = prepare(read("Martina/NE/Gender=Neut", "string xpos feats"), "de")
    assert document.words["gender"][0] == "feminine"


def test_a_name_goes_on_across_a_quoted_nickname(read):
    text = "Mary/PROPN “/PUNCT Zed/PROPN ”/PUNCT Zork/PROPN"
    words = prepare(read(text, "string upos"), "en").words
    assert words["name_part"][[0, 1, 3, 4]].tolist() == ["given", None, None, "family"]
    assert words["natural_gender"].tolist() == ["feminine", None] * 2 + ["feminine"]
    quoting = prepare(read("Mary/PROPN “/PUNCT John/PROPN left/VERB", "string upos"), "en").words
    assert quoting["natural_gender"][2] == "masculine"
