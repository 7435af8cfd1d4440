from collections import Counter

import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.prepare import prepare
from sucre.preprocess.words.lexicon import lexicon_for
from sucre.preprocess.words.name_lists import name_lists, read_names


@pytest.mark.parametrize("language", ["ca", "de", "en", "es", "fr", "it", "nl"])
def test_shipped_lexicons_have_names(language):
    genders = set(name_lists(lexicon_for(language).name_locales).given.values())
    assert genders >= {"masculine", "feminine"}


def test_the_shipped_files_are_cut_out_as_toml_reads_them():
    for file in sorted((resources.SHIPPED / "names").glob("*.toml")):
        assert read_names(file) == resources.read(file), file.name


def test_the_english_names_are_those_that_the_shipped_model_was_trained_with():
    lists = name_lists(lexicon_for("en").name_locales)
    assert Counter(lists.given.values()) == {"feminine": 3728, "masculine": 3014, None: 276}
    assert len(lists.family) == 3415


def test_every_shipped_locale_has_surnames():
    locales = resources.names("names")
    assert len(locales) == 86
    assert [locale for locale in locales if not name_lists((locale,)).family] == []


@pytest.mark.parametrize(
    ("locale", "name", "gender"),
    [
        ("en", "jane", "feminine"),
        ("en", "paris", None),
        ("pt_PT", "joão", "masculine"),
        ("es_ES", "josé maría", "masculine"),
        ("ru_RU", "анна", "feminine"),
    ],
)
def test_the_gender_of_a_given_name(locale, name, gender):
    assert name_lists((locale,)).given[name] == gender


def test_a_users_lexicon_names_a_shipped_locale(read, own_data):
    own_data("lexicons/pt.toml", 'capitals_mark_names = true\nname_locales = ["pt_PT"]\n')
    words = prepare(read("viu Leonor Silva", "string"), "pt").words
    assert words["natural_gender"].tolist() == [None, "feminine", "feminine"]
    assert words["name_part"].tolist() == [None, "given", "family"]


def test_a_users_list_extends_a_shipped_one_and_the_first_decides(own_data):
    own_data("names/mine.toml", 'masculine = ["Leonor", "Zork"]\nfamily = ["Da Zed"]\n')
    lists = name_lists(("mine", "pt_PT"))
    assert [lists.given[name] for name in ("leonor", "zork", "joão")] == ["masculine"] * 3
    assert {"da zed", "silva"} <= lists.family
    assert name_lists(("pt_PT", "mine")).given["leonor"] == "feminine"


def test_a_users_list_replaces_the_shipped_one_of_its_name(request):
    assert "leonor" in name_lists(("pt_PT",)).given
    request.getfixturevalue("own_data")("names/pt_PT.toml", 'feminine = ["Zork"]\n')
    assert name_lists(("pt_PT",)) == ({"zork": "feminine"}, frozenset())


def test_a_list_that_no_lexicon_names_is_not_read(read, own_data):
    own_data("names/pt_PT.toml", "not TOML")
    assert prepare(read("met Mary", "string"), "en").words["natural_gender"][1] == "feminine"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("family = [", "not valid TOML"),
        ('feminin = ["Ana"]', "unknown key 'feminin'; did you mean feminine"),
        ('feminine = "Ana Rita"', "'feminine' cannot be 'Ana Rita'; write a list"),
        ('family = ["Sá", 1]', "'family' cannot be .*each item text in quotes"),
    ],
)
def test_a_faulty_list_gets_a_message(own_data, text, message):
    own_data("names/mine.toml", text)
    with pytest.raises(SucreError, match=rf"mine\.toml: {message}"):
        name_lists(("mine",))


def test_an_unknown_locale_gets_a_suggestion():
    with pytest.raises(SucreError, match=r"no names for 'pt-PT'.*did you mean pt_PT\?"):
        name_lists(("en", "pt-PT"))
