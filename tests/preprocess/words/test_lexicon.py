import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess.prepare import prepare
from tests.preprocess.printing import last_word

XPOS, UD = "string xpos feats", "string upos feats"


@pytest.mark.parametrize(
    ("language", "text", "columns", "expected"),
    [
        ("de", "seine/PPOSAT/Gender=Fem|Number=Plur", XPOS, "possessive 3.0 singular masculine"),
        ("de", "ihren/PPOSAT/Gender=Masc|Number=Sing", XPOS, "possessive 3.0 both None"),
        ("de", "sie/PPER/Number=Sing", XPOS, "personal 3.0 singular feminine"),
        ("de", "sie", XPOS, "personal 3.0 both None"),
        ("de", "kommen/VVFIN Sie/PPER/Number=Plur", XPOS, "personal 2.0 both None"),
        ("nl", "zij", XPOS, "personal 3.0 both None"),
        ("nl", "zijne", XPOS, "possessive 3.0 singular masculine"),
        ("fr", "ses/DET/Gender=Fem|Number=Plur|Poss=Yes", UD, "possessive 3.0 singular None"),
        ("fr", "se/PRON/PronType=Prs", UD, "reflexive 3.0 both None"),
        ("es", "mis/d/postype=possessive|num=p", XPOS, "possessive 1.0 singular None"),
        ("ca", "ella", XPOS, "personal 3.0 singular feminine"),
        ("it", "loro/AP/num=s", XPOS, "possessive 3.0 plural None"),
    ],
)
def test_pronouns(read, language, text, columns, expected):
    assert last_word(prepare(read(text, columns), language)) == f"PRON {expected}"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "botanists/NNS", "person common"),
        ("en", "shyness", "abstract neuter"),
        ("en", "mist/NN", "None None"),
        ("en", "Zorkian/NNP", "None None"),
        ("de", "Mädchen/NN", "person feminine"),
        ("de", "Lehrerin/NN", "person feminine"),
        ("nl", "mevrouw Zork", "person feminine"),
    ],
)
def test_nouns(read, language, text, expected):
    document = prepare(read(text, XPOS), language)
    assert last_word(document, "semantic_class natural_gender") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pronouns = [", "not valid TOML"),
        ("pronoun = []", "did you mean pronouns"),
        ('pronouns = [{ words = "a", number = "singlar" }]', "did you mean singular"),
        ('pronouns = [{ words = ["a"] }]', "write text in quotes"),
        ("nouns = [{ person = 1 }]", "has no 'words'"),
        ('name_locales = ["xx_XX"]', "no names for 'xx_XX'"),
    ],
)
def test_a_faulty_lexicon_gets_a_message(read, own_data, text, message):
    own_data("lexicons/pt.toml", text)
    with pytest.raises(SucreError, match=message):
        prepare(read("Ana", XPOS), "pt")
