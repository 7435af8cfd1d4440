import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.prepare import prepare
from sucre.preprocess.words.lexicon import lexicon_for
from sucre.preprocess.words.name_lists import name_lists
from sucre.preprocess.words.tags import recognize_tagset, tagset

XPOS, UD = "string xpos feats", "string upos feats"


def last_word(document, names="pos type person number gender"):
    return " ".join(str(document.words[name][-1]) for name in names.split())


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("x/PRELS/Gender=Fem|Number=Sing", "stts", "PRON relative nan singular feminine"),
        ("x/N[soort,ev,basis,onz,stan]", "cgn", "N common nan singular neuter"),
        ("x/N(eigen,mv,basis)", "cgn", "N proper nan plural None"),
        (
            "x/VNW[bez,det,stan,vol,3v,ev,nom,met-e,mv-n]",
            "cgn",
            "PRON possessive 3.0 singular feminine",
        ),
        ("x/n/postype=common|gen=m|num=s", "eagles", "N common nan singular masculine"),
        ("x/NCFP000", "eagles", "N common nan plural feminine"),
        ("x/pp3fs000", "eagles", "PRON personal 3.0 singular feminine"),
        ("x/PE/num=p|per=1", "tanl", "PRON personal 1.0 plural None"),
        ("x/NNFS1-----A----", None, "None None nan None None"),
    ],
)
def test_tag_sets(read, text, name, expected):
    document = prepare(read(text, XPOS), "xx")
    assert recognize_tagset(document.words["xpos"]) == name
    assert last_word(document) == expected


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


@pytest.mark.parametrize("language", ["ca", "de", "en", "es", "fr", "it", "nl"])
def test_shipped_lexicons_have_names(language):
    genders = set(name_lists(lexicon_for(language).name_locales).given.values())
    assert genders >= {"masculine", "feminine"}


@pytest.fixture
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv(resources.VARIABLE, str(tmp_path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    return write


def test_the_users_folder_adds_and_replaces(read, own_data):
    own_data("tagsets/mine.toml", '[tags]\nQ1 = { pos = "PRON" }\n')
    own_data("lexicons/en.toml", 'pronouns = [{ words = "Ze", person = 3 }]\n')
    assert last_word(prepare(read("ze/Q1", XPOS), "en")) == "PRON None 3.0 None None"
    assert "she" not in lexicon_for("en").words
    assert "sie" in lexicon_for("de").words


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


@pytest.mark.parametrize(
    ("text", "message"),
    [('[tags]\nA = "N"', "expected a table"), ('[patterns]\n"(" = {}', "is no pattern")],
)
def test_a_faulty_tag_set_gets_a_message(own_data, text, message):
    own_data("tagsets/mine.toml", text)
    with pytest.raises(SucreError, match=message):
        tagset("mine")


def test_a_missing_folder_gets_a_message(monkeypatch, tmp_path):
    monkeypatch.setenv(resources.VARIABLE, str(tmp_path / "absent"))
    with pytest.raises(SucreError, match="not a folder"):
        lexicon_for("en")
