"""Loading and then exporting gives the file back, byte for byte."""

import pytest

from sucre import Workbench
from sucre.resources import DEMO_FOLDER

GERDRACOR = "_,_,_,form,xpos,parse,lemma,number,gender,speaker,_,_,_,_,coref"
DEMOCRAT = "id,form,lemma,upos,_,feats,head,deprel,_,_,speaker,paragraph,ner,_,coref"


def round_trip(db, path, out, format, **options):
    with Workbench(db) as bench:
        bench.load(path, corpus=path.name, **options)
        bench.export(corpus=path.name, out=out, format=format)
    return out.read_bytes().splitlines(keepends=True)


@pytest.mark.parametrize("name", ["train.conllu", "dev.conllu"])
def test_demo(db, tmp_path, name):
    path = DEMO_FOLDER / name
    written = round_trip(db, path, tmp_path / "out", "conllu", language="en")
    assert written == path.read_bytes().splitlines(keepends=True)


@pytest.mark.parametrize(
    ("corpus", "format", "language", "columns"),
    [
        ("gum", "conllu", "en", None),
        ("pdtc", "conllu", "cs", None),
        ("litbank", "conll2012", "en", None),
        ("openboek", "conll2012", "nl", None),
        ("gerdracor", "conll2012", "de", GERDRACOR),
        ("democrat", "conll2012", "fr", DEMOCRAT),
    ],
)
def test_real_corpora(db, corpora, tmp_path, corpus, format, language, columns):
    paths = sorted((corpora / corpus / "dev").iterdir(), key=lambda path: path.stat().st_size)
    assert paths
    for path in paths[:2]:
        written = round_trip(db, path, tmp_path / "out", format, language=language, columns=columns)
        with_line_feeds = path.read_bytes().replace(b"\r\n", b"\n")  # GerDraCor has CRLF
        assert written == with_line_feeds.splitlines(keepends=True)
