import pickle
import sys

import pytest

from sucre.jobs import annotate as annotation
from sucre.jobs.annotate import AnnotateOptions, annotators_for
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from tests.spacy_pipeline import NAME, needs_spacy

# The tags and the tree are wrong on purpose.
WRONG = """\
1 Old _ VERB _ _ 0 root _ Entity=(e1
2 women _ VERB _ Gender=Neut 1 dep _ Entity=e1)
2.1 _ _ PRON _ _ _ _ 1:dep _
3 live _ VERB _ _ 1 dep _ _
4 in _ VERB _ _ 1 dep _ _
5 Paris _ VERB _ _ 1 dep _ Entity=(e2)
"""
WORDS = "SELECT string, pos, gender, lemma, deprel, governor_id FROM word ORDER BY id"
HEADS = "SELECT string FROM markable JOIN word ON word.id = head_word_id ORDER BY markable.id"


@pytest.fixture
def load(sucre, db, tmp_path):
    def load(text=WRONG, options="--language en"):
        path = tmp_path / "one.conllu"
        path.write_text(text.replace(" ", "\t"))
        sucre.ok(f"load --corpus c --replace {options}", path, "--db", db)

    return load


@needs_spacy
def test_all_is_derived_afresh_but_the_key_and_the_users_columns(sucre, db, load):
    load()
    sucre.ok("sql --write", "ALTER TABLE word ADD COLUMN mine TEXT DEFAULT 'kept'", "--db", db)
    for _ in range(2):
        sucre.ok("annotate --corpus c --db", db)
        assert sucre.rows(WORDS, "--db", db) == [
            ("Old", "ADJ", "", "old", "amod", "2"),
            ("women", "N", "", "woman", "nsubj", "4"),
            ("_", "PRON", "", "_", "nsubj", "1"),
            ("live", "V", "", "live", "root", ""),
            ("in", "ADP", "", "in", "case", "6"),
            ("Paris", "N", "", "Paris", "obl", "4"),
        ]
        assert sucre.rows(HEADS, "--db", db) == [("Old",), ("Paris",)]
    query = "SELECT DISTINCT annotation, mine, alias FROM document, word, markable WHERE words = 1"
    assert sucre.rows(query, "--db", db) == [(f"spacy:{NAME}", "kept", "paris")]


@needs_spacy
def test_a_corpus_without_syntax_gets_its_heads_from_the_parse(sucre, db, load):
    cells = [("We", "_"), ("like", "_"), ("John", "Entity=(e1"), ("Smith", "Entity=e1)")]
    load("".join(f"{n} {w} _ _ _ _ _ _ _ {misc}\n" for n, (w, misc) in enumerate(cells, 1)))
    assert sucre.rows(HEADS, "--db", db) == [("Smith",)]
    sucre.ok("annotate --corpus c --db", db)
    assert sucre.rows(HEADS, "--db", db) == [("John",)]


def test_trees_pair_with_documents_by_name(sucre, db, load, tmp_path):
    load()
    before, folder = sucre.rows(WORDS, "--db", db), tmp_path / "trees"
    folder.mkdir()
    assert "one.ptb" in sucre.refusal("annotate --corpus c --trees", folder, "--db", db)
    assert sucre.rows(WORDS, "--db", db) == before
    tree = "(ROOT (S (NP (JJ Old) (NNS women)) (VP (VBP live) (PP (IN in) (NP (NNP Paris))))))"
    (folder / "one.ptb").write_text(tree)
    sucre.ok("annotate --corpus c --trees", folder, "--db", db)
    assert sucre.rows("SELECT parse FROM word WHERE string = 'women'", "--db", db) == [("*)",)]


def test_a_corpus_replaced_meanwhile_is_left_alone(sucre, db, load, monkeypatch):
    load()
    replace = [lambda document: load(WRONG.replace("Paris", "Rome"))]
    monkeypatch.setattr(annotation, "annotators_for", lambda *_: replace)
    assert "changed meanwhile" in sucre.refusal("annotate --corpus c --db", db)


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE word SET gender = 'feminine' WHERE string = 'women'",
        "UPDATE word SET governor_id = 2 WHERE string = 'Paris'",
        "UPDATE markable SET head_word_id = 2 WHERE begin_word_id = 1",
        "UPDATE sentence SET speaker = 'Ann'",
        "UPDATE document SET encoder = 'another'",
    ],
)
def test_an_edit_made_meanwhile_is_not_undone(edit, sucre, db, load, monkeypatch):
    load()
    editing = [lambda document: sucre.ok("sql --write", edit, "--db", db)]
    monkeypatch.setattr(annotation, "annotators_for", lambda *_: editing)
    assert "changed meanwhile" in sucre.refusal("annotate --corpus c --db", db)


def test_an_edit_of_what_it_does_not_write_costs_nothing(sucre, db, load, monkeypatch):
    def annotator(document):
        edits = "ALTER TABLE word ADD mine TEXT DEFAULT 'kept'; UPDATE markable SET entity = 'one'"
        sucre.ok("sql --write", edits, "--db", db)
        document.words["lemma"][:] = "new"

    load()
    monkeypatch.setattr(annotation, "annotators_for", lambda *_: [annotator])
    sucre.ok("annotate --corpus c --db", db)
    found = sucre.rows("SELECT DISTINCT lemma, mine, entity FROM word, markable", "--db", db)
    assert found == [("new", "kept", "one")]


def test_what_is_missing_is_named_with_its_remedy(sucre, db, load, monkeypatch):
    load(options="")
    assert "--pipeline" in sucre.refusal("annotate --corpus c --db", db)
    command = "annotate --corpus c --pipeline xx_absent --db"
    assert "python -m spacy download xx_absent" in sucre.refusal(command, db)
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert "pip install 'sucre[spacy]'" in sucre.refusal(command, db)


def test_annotators_can_be_sent_to_another_process(tmp_path):
    loads = load_pipeline.cache_info()
    annotators = annotators_for(AnnotateOptions(NAME, tmp_path), "en")
    assert list(map(type, pickle.loads(pickle.dumps(annotators)))) == list(map(type, annotators))
    assert load_pipeline.cache_info() == loads
