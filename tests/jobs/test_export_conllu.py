"""CoNLL-U exports pass the UD validator, have heads on request, and load again as they were."""

from pathlib import Path

import pytest
import udapi
from udtools import Validator

from tests.spacy_pipeline import needs_spacy

GROUPS = """# newdoc id = {name}
# global.Entity = GRP-etype-infstat
# sent_id = 1
# text = The dog bit its tail
1\tThe\tthe\tDET\tDT\t_\t2\tdet\t2:det\tEntity=(1-animal-new
2\tdog\tdog\tNOUN\tNN\t_\t3\tnsubj\t3:nsubj\tEntity=1)
3\tbit\tbite\tVERB\tVBD\t_\t0\troot\t0:root\t_
4\tits\tits\tPRON\tPRP$\t_\t5\tnmod:poss\t5:nmod:poss\tBridge=1<2|Entity=(2-object-acc(1-animal-giv)
5\ttail\ttail\tNOUN\tNN\t_\t3\tobj\t3:obj\tEntity=2)

"""
ZERO = """# newdoc id = zero
# global.Entity = GRP-etype-infstat
0.1\tshe\tshe\tPRON\t_\t_\t_\t_\t1:nsubj\tEntity=(1-person-new)
1\tLeft\tleave\tVERB\tVBD\t_\t0\troot\t0:root\t_

"""
TREES = """#begin document (play); part 000
d 0 0 Anna NE (S* - - - - (PER) (0)
d 0 1 hat VAFIN * haben - - - * -
d 0 2 ihn PPER (VP* er - - - * (1)
d 0 3 gesehen VVPP *)) sehen - - - * -

d 0 0 Ach ITJ - - - - - * -
d 0 1 der ART - - - - - * (1
d 0 2 Hund NN - - - - - * 1)

#end document
"""
OWN_LABELS = """1 Els DET gen=m|num=p 2 spec (0
2 gats NC Number=Plur|Gender=Masc 3 SUJ 0)
3 dormen VERB _ 0 ROOT -
4 ! PUNCT _ 0 root -
5 ! PUNCT _ 3 _ -
"""
COLUMNS = {
    "document": "language, annotation",
    "word": "string, lemma, has_lemma, pos, type, gender, number, person, upos, xpos, feats, ner, "
    "parse, governor_id - id, deprel, deps",
    "markable": "end_word_id - begin_word_id, head_word_id - begin_word_id, head_given, "
    "named_entity, semantic_class, attributes",
}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(sucre, text, options="--language en"):
    Path("input").write_text(text, encoding="utf-8")
    sucre.ok(f"load input --corpus c {options}")


def is_valid(path):
    validator = Validator(lang="ud", level=2, check_coref=True)
    return validator.validate_files([str(path)]).passed()


def check_export(sucre, options=""):
    """The export is valid, gives the same tables, and is exported from those as it is."""
    assert sucre(f"export --corpus c --out out.conllu {options}").err == ""
    assert is_valid("out.conllu")
    sucre.ok("load out.conllu --corpus c --db again.db")
    for table, columns in COLUMNS.items():
        query = f"SELECT {columns} FROM {table} ORDER BY id"
        assert sucre.rows(query, "--db", "again.db") == sucre.rows(query)
    assert sucre.ok("export --corpus c --db again.db") == Path("out.conllu").read_text("utf-8")


def udapi_heads(text):
    document = udapi.Document()
    document.from_conllu_string(text)
    return [mention.head.form for mention in document.coref_mentions]


def test_heads_are_written_on_request(sucre):
    text = GROUPS.format(name="a") + GROUPS.format(name="b")
    load(sucre, text)
    _, out, err = sucre("export --corpus c")
    assert out == text and "--heads" in err
    check_export(sucre, "--heads")
    out = Path("out.conllu").read_text("utf-8")
    assert udapi_heads(out) == ["dog", "tail", "its"] * 2
    assert "Bridge=d2.1<d2.2|Entity=(d2.2-object-2--acc" in out
    assert "no place for heads" in sucre.refusal("export --corpus c --heads --format conll2012")


def test_a_run_has_heads_and_the_sentence_ids_of_its_key(sucre):
    load(sucre, GROUPS.format(name="a") + GROUPS.format(name="b"))
    sucre.ok("decode --corpus c --rules rules-en --run r")
    _, out, err = sucre("export --corpus c --run r")
    assert out.count("# sent_id = 1\n") == 2 and "write the key with" in err
    assert sucre("export --corpus c --run r --heads --out run.conllu").err == ""
    assert is_valid("run.conllu")
    assert udapi_heads(Path("run.conllu").read_text()) == ["dog", "tail", "its"] * 2


def test_documents_with_different_headers_get_one_on_request(sucre):
    load(sucre, GROUPS.format(name="a") + GROUPS.format(name="b").replace("infstat", "status"))
    assert "different headers" in sucre("export --corpus c").err
    sucre.ok("export --corpus c --heads --out out.conllu")
    assert is_valid("out.conllu") and "animal-2-status:new" in Path("out.conllu").read_text()


def test_trees_names_and_unparsed_sentences(sucre):
    load(sucre, TREES, "--language de")
    check_export(sucre)
    rows = [
        line.split("\t") for line in Path("out.conllu").read_text().splitlines() if "\t" in line
    ]
    assert [row[3] for row in rows] == ["PROPN", "AUX", "PRON", "VERB", "INTJ", "DET", "NOUN"]
    assert sucre.rows("SELECT annotation FROM document", "--db", "again.db") == [("stts-trees",)]


def test_cells_that_were_edited_after_the_export_are_kept(sucre):
    load(sucre, TREES, "--language de")
    text = sucre.ok("export --corpus c").replace("INTJ", "ADV").replace("1\tdep", "3\tdet", 1)
    load(sucre, text, "--replace")
    rows = sucre.rows("SELECT upos, deprel FROM word WHERE string IN ('Ach', 'der') ORDER BY id")
    assert rows == [("ADV", ""), ("", "det")]


def test_labels_that_are_not_universal(sucre):
    load(sucre, OWN_LABELS, "--language ca --columns id,form,upos,feats,head,deprel,coref")
    check_export(sucre)


@needs_spacy
def test_after_annotate(sucre):
    load(
        sucre,
        GROUPS.format(name="a").replace("= 1\n", "= a1\n").replace("dog\tdog", "Rex\tRex") + ZERO,
    )
    sucre.ok("annotate --corpus c")
    check_export(sucre)


def test_what_the_file_cannot_hold_is_named(sucre):
    load(sucre, TREES, "--language de")
    changes = "ALTER TABLE word ADD stress integer; UPDATE word SET stress = 1, gender = 'neuter'"
    sucre.ok("sql --write", changes)
    assert "no place for word.gender, word.stress," in sucre("export --corpus c").err


def test_a_name_from_another_program_stays_in_misc(sucre):
    text = GROUPS.format(name="a").replace("0:root\t_", "0:root\tZ=1|NER=O")
    load(sucre, text)
    assert sucre.ok("export --corpus c") == text


@pytest.mark.parametrize("corpus", ["gum-trees", "gum"])
def test_real_documents(sucre, corpora, corpus):
    path = min((corpora / corpus / "dev").iterdir(), key=lambda path: path.stat().st_size)
    sucre.ok("load --corpus c --language en", path)
    check_export(sucre, "--heads")
