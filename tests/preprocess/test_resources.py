import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess import resources
from sucre.preprocess.prepare import prepare
from sucre.preprocess.words.lexicon import lexicon_for
from tests.preprocess.printing import last_word

XPOS = "string xpos feats"


def test_the_users_folder_adds_and_replaces(read, own_data):
    own_data("tagsets/mine.toml", '[tags]\nQ1 = { pos = "PRON" }\n')
    own_data("lexicons/en.toml", 'pronouns = [{ words = "Ze", person = 3 }]\n')
    assert last_word(prepare(read("ze/Q1", XPOS), "en")) == "PRON None 3.0 None None"
    assert "she" not in lexicon_for("en").words
    assert "sie" in lexicon_for("de").words


def test_a_missing_folder_gets_a_message(monkeypatch, tmp_path):
    monkeypatch.setenv(resources.VARIABLE, str(tmp_path / "absent"))
    with pytest.raises(SucreError, match="not a folder"):
        lexicon_for("en")
