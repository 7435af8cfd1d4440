"""CoNLL-U Plus, Universal Anaphora, CorefUD 0.1, and `Entity=` ids that are not entities."""

import pytest

from sucre.corpus.document import NO_ROW, Markable, markable_table
from sucre.corpus.errors import FileError
from sucre.formats.conllu.standard import with_heads
from sucre.formats.response import as_response

PLUS = """# global.columns = ID FORM HEAD DEPREL PARSEME:MWE MISC
# newdoc id = a
1-2\tdel\t_\t_\t*\t_
1\tde\t2\tcase\t1:VID\t_
2\tel\t0\troot\t1\tEntity=(e1--1)

# newdoc id = b
1\tSí\t0\troot\t*\t_

""".replace("= a\n", "= a\n# global.Entity = eid-etype-head-other\n")
ANAPHORA = """# global.columns = ID FORM HEAD DEPREL IDENTITY BRIDGING
# newdoc id = d
1\tAnn\t2\tnsubj\t(EntityID=1|MarkableID=m1|Min=1)\t_
2\tleft\t0\troot\t_\t_

3\tIt\t4\texpl\t(EntityID=9-Pseudo|MarkableID=m2)\t_
4\thurt\t0\troot\t_\t_
5\ther\t6\tnmod\t(EntityID=2|MarkableID=m3|Min=6(EntityID=1|MarkableID=m4)\t(MarkableID=m3|Rel=poss)
6\tdog\t4\tobj\t)\t_
7\t,\t8\tpunct\t_\t_
8\tRex\t6\tappos\t(EntityID=2|MarkableID=m3)\t_

"""


def conllu(*cells, header=None):
    lines = ["# newdoc id = d", *([f"# global.Entity = {header}"] if header else [])]
    rows = (f"{n}\tw{n}" + "\t_" * 7 + f"\t{cell}" for n, cell in enumerate(cells, 1))
    return "\n".join([*lines, *rows, "\n"])


CLUSTERS = conllu(
    "ClusterId=c1|ClusterType=person|MentionSpan=1",
    "_",
    "ClusterId[1]=c1|ClusterId[2]=c-2|MentionSpan[1]=3|MentionSpan[2]=1,3-4|SpaceAfter=No",
    "_",
)


def test_plus_columns_are_read_by_name_and_written_back(read, write):
    warnings = []
    first, second = read(PLUS, warnings.append)
    assert (first.words["governor"].tolist(), first.text(0)) == ([1, NO_ROW], "el")
    assert len(warnings) == 1 and "PARSEME:MWE are not read" in warnings[0]
    assert write([first, second], "conllu") == PLUS
    assert write([second], "conllu").startswith("# global.columns = ID FORM HEAD")
    first.words["string"][1] = "él"
    assert "2\tél\t0\troot\t1\tEntity" in write([first], "conllu")


@pytest.mark.parametrize("tags", ["UPOS XPOS", "UPOSTAG XPOSTAG"])
@pytest.mark.parametrize("unfilled", ["", " NOTE"])
def test_ten_columns_under_their_own_names(read, tags, unfilled):
    header = f"# global.columns = ID FORM LEMMA {tags} FEATS HEAD DEPREL DEPS MISC{unfilled}\n"
    (document,) = read(header + "1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\tEntity=(e1)\n")
    assert (document.words["upos"][0], document.text(0)) == ("VERB", "Go")


def test_plain_and_plus_documents_in_one_file(read, write, entities):
    documents = read(PLUS, print) + read(conllu("Entity=(x)"))
    assert list(map(entities, read(write(documents, "conllu"), print))) == list(
        map(entities, documents)
    )


@pytest.mark.parametrize("separator", ["\t", "  "])
def test_universal_anaphora(read, write, entities, separator):
    warnings = []
    (document,) = read(ANAPHORA.replace("\t", separator), warnings.append)
    assert entities(document) == [[((0, 0),), ((4, 4),)], [((4, 5), (7, 7))]]
    assert document.markables["head"].tolist() == [0, 5, NO_ROW]
    assert document.words["governor"].tolist() == [1, NO_ROW, 3, NO_ROW, 5, 3, 7, 5]
    assert "BRIDGING are not read" in warnings[0] and "Pseudo): 1" in warnings[1]
    assert write([document], "conllu") == ANAPHORA


@pytest.mark.parametrize(
    ("spans", "closing"), [([(3, 5), (4, 5)], "))"), ([(3, 4), (4, 5)], "markable_2)")]
)
def test_a_response_to_universal_anaphora(read, write, entities, spans, closing):
    (document,) = read(ANAPHORA, print)
    response = document.with_markables(markable_table(Markable(*s, s[1], "7") for s in spans))
    text = write([as_response(response)], "conllu")
    assert f"6\tdog\t4\tobj\t{closing}\t_" in text
    assert "poss" not in text and "Pseudo" not in text
    (again,) = read(text)
    assert entities(again) == entities(response)
    assert again.markables["head"].tolist() == [end for _, end in spans]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("obj\t)", "obj\t_", 8, "opens but never closes"),
        ("left\t0\troot\t_", "left\t0\troot\t)", 4, "closes but never opened"),
        ("(EntityID=1|MarkableID=m1", "(MarkableID=m1", 3, "not brackets"),
        ("left\t0\troot\t_", "left\t0\troot\tx", 4, "not brackets"),
        ("\tdog\t4", "\tdog\t2", 9, "not an id of this sentence"),
        ("\tdog\t4", "\tdog", 9, "5 columns, where global.columns names 6"),
        (" FORM", " WORD", 3, "must name FORM"),
    ],
)
def test_errors_in_universal_anaphora(read, old, new, line, cause):
    with pytest.raises(FileError, match=cause) as error:
        read(ANAPHORA.replace(old, new), print)
    assert error.value.line == line


def test_clusters(read, write, entities):
    (document,) = read(CLUSTERS)
    assert entities(document) == [[((0, 0),), ((2, 2),)], [((0, 0), (2, 3))]]
    assert document.markables["head"].tolist() == [2, 0, 2]
    assert write([document], "conllu") == CLUSTERS
    assert write([with_heads(document)], "conllu").count("(c1-person-1)") == 2
    assert "Cluster" not in write([as_response(document)], "conllu")
    document.markables["entity"][2] = "c3"
    text = write([document], "conllu")
    assert "Cluster" not in text and entities(read(text)[0]) == entities(document)
    with pytest.raises(FileError, match="input:4: MentionSpan=1,3-5 is not ids"):
        read(CLUSTERS.replace("3-4", "3-5"))


def test_nocoref_is_no_entity(read, write):
    marked = "Entity=(NOCOREF:Gen--1)"
    text = conllu(marked, marked, header="eid-etype-head")
    text += conllu(marked, "Entity=(e1--1)", header="eid-etype-head").replace("= d", "= e")
    warnings = []
    documents = read(text, warnings.append)
    assert [each.chains() for each in documents] == [[[0], [1]]] * 2
    assert len(warnings) == 1 and warnings[0].endswith(": 3")
    assert write(documents, "conllu") == text
    assert "(e2--1-marker:NOCOREF:Gen)" in write(map(with_heads, documents), "conllu")


def test_the_type_comes_first_in_early_gum(read, write):
    cells = "Entity=(person-1", "Entity=person-1)", "Bridge=person-1<person-2|Entity=(person-2)"
    (document,) = read(conllu(*cells, "Entity=(person-1-Ann)"))
    assert document.chains() == [[0, 2], [1]]
    assert "Bridge=e1<e2|Entity=(e2-person" in write([document], "conllu")


def test_bare_types_are_no_entities(read):
    (document,) = read(conllu("Entity=(place)", "Entity=(place)"), print)
    assert document.chains() == [[0], [1]]


def test_an_unnamed_document_stays_unnamed(read, write):
    text = conllu("Entity=(1)", header="GRP").replace(" id = d", "") * 2
    documents = read(text)
    assert write(documents, "conllu") == text
    for change in (as_response, with_heads):
        assert write(map(change, documents), "conllu").count("# newdoc\n") == 2
