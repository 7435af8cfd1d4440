import pytest

from sucre.preprocess.words.lexicon import lexicon_for
from sucre.preprocess.words.name_lists import name_lists


@pytest.mark.parametrize("language", ["ca", "de", "en", "es", "fr", "it", "nl"])
def test_shipped_lexicons_have_names(language):
    genders = set(name_lists(lexicon_for(language).name_locales).given.values())
    assert genders >= {"masculine", "feminine"}


def test_a_name_in_both_lists_has_no_gender():
    given = name_lists(("en",)).given
    assert (given["paris"], given["jane"]) == (None, "feminine")
