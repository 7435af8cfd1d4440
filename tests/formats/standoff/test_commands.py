import json
import subprocess
import sys
from pathlib import Path

import cassis
import pytest

from sucre import Workbench, score
from sucre.formats.registry import ReadOptions, read_documents
from sucre.formats.standoff import dkpro
from sucre.formats.transfer import transfer_markables

TEXT = "😀 Ada\r\nLovelace met Bo.\r\n\r\nShe liked him.\x0c\r\n"
ANN = (
    "T1\tPerson 2 5;7 15\tAda Lovelace\nT2\tPerson 20 22\tBo\nT3\tPerson 27 30\tShe\n"
    "T4\tMention 37 40\thim\nR1\tCoreference Arg1:T3 Arg2:T1\nR2\tCoreference Arg1:T4 Arg2:T2\n"
)


@pytest.fixture
def loaded(sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/story.txt").write_bytes(TEXT.encode())
    Path("in/story.ann").write_bytes(ANN.encode())
    sucre.ok("load in --corpus c --language en")


def f1(sucre, arguments):
    return json.loads(sucre.ok(f"score --json {arguments}"))["conll"]["f1"]


def test_brat_comes_back_as_it_was(sucre, loaded):
    sucre.ok("export --corpus c --format brat --out out/")
    assert Path("out/story.txt").read_bytes() == TEXT.encode()
    assert Path("out/story.ann").read_bytes() == ANN.encode()
    assert "[entities]\nMention\nPerson\n" in Path("out/annotation.conf").read_text()


def test_xmi_opens_under_its_own_type_system(sucre, loaded):
    sucre.ok("export --corpus c --format xmi --out out")
    types = cassis.load_typesystem(Path("out/TypeSystem.xml"))
    cas = cassis.load_cas_from_xmi(Path("out/story.xmi"), types)
    assert cas.sofa_string == TEXT.replace("\x0c", " ")
    chains = [(each.first, each.first.next) for each in cas.select(dkpro.CHAIN)]
    texts = sorted([link.get_covered_text() for link in chain] for chain in chains)
    assert texts == [["Ada\r\nLovelace", "She"], ["Bo", "him"]]
    assert [len(cas.select(each)) for each in (dkpro.TOKEN, dkpro.SENTENCE)] == [10, 2]
    assert [each.documentId for each in cas.select(dkpro.METADATA)] == ["story"]
    assert 'begin="3" end="16"' in Path("out/story.xmi").read_text(encoding="utf-8")


@pytest.mark.parametrize("format", ["brat", "xmi"])
def test_a_run_scores_the_same_from_its_files(sucre, workspace, format):
    sucre.ok("export --corpus demo-dev --out key.conllu")
    sucre.ok(f"export --corpus demo-dev --run demo --format {format} --out run/")
    assert f1(sucre, "key.conllu run") == sucre.f1("demo")
    assert f1(sucre, "key.conllu run --match head") == sucre.f1("demo", "--match=head")


def test_a_loaded_corpus_can_be_trained_on_and_decoded(sucre, workspace):
    sucre.ok("export --corpus demo-train --format xmi --out xmi/")
    sucre.ok("load xmi --corpus again")
    sucre.ok("train --corpus again --features soon --classifier tree --out again.sucre")
    sucre.ok("decode --corpus again --model again.sucre --run again")
    assert sucre.f1("again") > 50


def test_the_choice_reaches_load_and_score(sucre, loaded):
    Path("in/story.ann").write_text(ANN.replace("R2\tCoreference", "R2\tSelbe"), encoding="utf-8")
    sucre.ok("export --corpus c --out key.conllu")
    assert f1(sucre, "key.conllu in") < 100
    assert f1(sucre, "key.conllu in --relations Selbe --relations coreference") == 100
    assert score("in", "in", relations="Selbe").loc["muc", "f1"] == 100
    assert "did you mean Selbe?" in sucre.refusal("load in --corpus d --relations Selb")
    assert "no effect" in sucre("load key.conllu --corpus d --relations Selbe").err
    with Workbench() as bench:
        assert bench.load("in", corpus="e", spans="Mention")["markables"].item() == 1


def test_inputs_and_configurations_are_not_replaced(sucre, loaded):
    for format in ("brat", "text"):
        assert "was loaded from" in sucre.refusal(f"export --corpus c --format {format} --out in/")
    assert sorted(each.name for each in Path("in").iterdir()) == ["story.ann", "story.txt"]
    Path("out").mkdir()
    Path("out/annotation.conf").write_text("mine")
    assert "left as it is" in sucre("export --corpus c --format brat --out out").err
    assert Path("out/annotation.conf").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("export --corpus c --format brat", "name a folder"),
        ("export --corpus c --format xmi --out a.xmi", "name a folder"),
        ("export --corpus c --format webanno --out out/", "write xmi or brat"),
        ("export --corpus c --format xmi --run none --out out/", "none"),
        ("resolve in --format brat", "name a folder"),
        ("load in --corpus d --format xmi", "no xmi files"),
    ],
)
def test_refusals_write_nothing(sucre, loaded, arguments, cause):
    assert cause in sucre.refusal(arguments)
    assert {each.name for each in Path().iterdir() if "sucre.db" not in each.name} == {"in"}


def test_resolve_reads_and_writes_them(sucre, loaded):
    pytest.importorskip("en_core_web_sm")
    sucre.ok("resolve in/story.txt --format xmi --out xmi/")
    sucre.ok("resolve xmi --format brat --out brat/")
    assert "\tShe\n" in Path("brat/story.ann").read_text(encoding="utf-8")
    assert "also an input" in sucre.refusal("resolve in/story.ann --format brat --out in/")
    sucre.ok("annotate --corpus c")
    assert sucre.rows("SELECT lemma FROM word WHERE string = 'met'") == [("meet",)]


def test_loading_needs_no_spacy_and_brat_no_xml(loaded):
    code = "import sys, sucre; sucre.Workbench().load('in', corpus='d'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sucre.formats.brat.reader" in modules
    assert not {"spacy", "cassis", "lxml"} & set(modules)


def read(path, **options):
    return list(read_documents([path], ReadOptions(**options), lambda _: None))


def test_gums_two_formats_agree(corpora, entities):
    documents = read(corpora / "gum-tsv")
    assert len(documents) == 6
    for document in documents:
        (key,) = read(corpora / "gum/dev" / f"{document.name}.conllu")
        moved = key.with_markables(transfer_markables(document, key, pytest.fail))
        assert entities(moved) == entities(key)


def test_inceptions_two_formats_agree(corpora, entities):
    xmi, tsv = (read(corpora / "inception", format=each) for each in ("xmi", "webanno"))
    assert [(each.name, entities(each)) for each in xmi] == [(e.name, entities(e)) for e in tsv]
    assert [len(each.markables) for each in xmi] == [2, 3, 6, 3]
