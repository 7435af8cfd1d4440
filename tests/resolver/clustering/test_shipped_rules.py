import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess.annotators.senses import open_wordnet
from tests.spacy_pipeline import needs_spacy

TREES = """
(S (NP (NNP Mary) (NNP Hill)) (VP (VBD met) (NP (NNP John))) (. .))
(S (NP (PRP He)) (VP (VBD sold) (NP (PRP her)) (NP (DT a) (NN dog))) (. .))
(S (NP (NNP John)) (VP (VBZ is) (NP (DT a) (NN farmer))) (. .))
(S (NP (DT The) (NN animal)) (VP (VBD barked)) (. .))
"""
CHAINS = ("Mary Hill | her\n", "John | He | John | a farmer\n")
OFF = "these rules are off: pronoun_likelihood, synonym, hypernym, wordnet_chain"


@pytest.fixture
def decode(sucre, tmp_path, monkeypatch):
    """The notes and the chains of the story."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.ptb").write_text(TREES)
    sucre.ok("load story.ptb --corpus story --language en")

    def decoded(rules):
        outcome = sucre(f"decode --corpus story --run ruled --replace --rules {rules}")
        assert outcome.code == 0, outcome.err
        return outcome.err, sucre.ok("chains --corpus story --run ruled")

    return decoded


@pytest.mark.parametrize("annotated", [False, pytest.param(True, marks=needs_spacy)])
def test_the_english_rules_read_trees_and_spacys_parse(sucre, decode, annotated):
    if annotated:
        sucre.ok("annotate --corpus story")
    chains = decode("rules-en")[1]
    assert all(chain in chains for chain in CHAINS), chains


def test_only_rules_that_need_wordnet_are_said_to_be_off(decode):
    notes, chains = decode("rules-en")
    assert OFF in notes and "a dog | The animal" not in chains
    assert "WordNet" not in decode("rules-universal")[0]


def test_wordnet_turns_them_on(sucre, decode):
    try:
        open_wordnet()
    except SucreError as error:
        pytest.skip(str(error))
    sucre.ok("annotate --corpus story --wordnet")
    notes, chains = decode("rules-en")
    assert OFF not in notes and "a dog | The animal" in chains


def test_a_rule_file_constrains_a_trained_model_for_whole_entities(sucre, workspace):
    (workspace / "apart.fdl").write_text("demolish far: m2.stcnum - m1.stcnum > 1")
    sucre.ok("decode --corpus demo-dev --model demo.sucre --rules apart.fdl --run apart")
    widest = """
        SELECT max(width) FROM (
            SELECT max(word.sentence_id) - min(word.sentence_id) AS width
            FROM run_markable AS member JOIN run ON run.id = member.run_id
            JOIN markable ON markable.id = member.markable_id
            JOIN word ON word.id = markable.head_word_id
            WHERE run.name = '{}' GROUP BY markable.document_id, member.entity)"""
    [(free,)], [(constrained,)] = (sucre.rows(widest.format(run)) for run in ("demo", "apart"))
    assert int(free) > int(constrained) == 1


def test_the_english_rules_reach_75_on_a_sample_of_gum(sucre, corpora, tmp_path):
    database = ("--db", tmp_path / "gum.db")
    sample = sorted((corpora / "gum" / "dev").iterdir())[::5]
    sucre.ok("load --corpus dev --language en", *sample, *database)
    sucre.ok("decode --corpus dev --rules rules-en --run ruled", *database)
    assert sucre.f1("ruled", *database) >= 75
