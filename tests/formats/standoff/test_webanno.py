import pytest

from sucre.corpus.errors import SucreError

API = "de.tudarmstadt.ukp.dkpro.core.api"
CHAINS = f"""#FORMAT=WebAnno TSV 3.3
#T_CH={API}.coref.type.CoreferenceLink|referenceType|referenceRelation


#Text=😀 Old Ada left.
1-1 0-2 😀 _ _
1-2 3-6 Old pr[1] coref->1-1
1-3 7-10 Ada pr[1]|*[2] coref->1-1|*->2-1
1-4 11-15 left _ _
1-5 15-16 . _ _

#Sentence.id=s2
#Text=She took
#Text=it
2-1 18-21 She *[1] bridging->1-2
2-2 22-26 took _ _
2-3 27-29 it *[1] *->1-3
"""
ARCS = f"""#FORMAT=WebAnno TSV 3.2
#T_SP={API}.lexmorph.type.pos.POS|PosValue|coarseValue
#T_SP={API}.ner.type.NamedEntity|value
#T_SP={API}.segmentation.type.Lemma|value
#T_SP=webanno.custom.Entity|kind
#T_RL={API}.syntax.type.dependency.Dependency|DependencyType|flavor|BT_{API}.lexmorph.type.pos.POS
#T_RL=webanno.custom.Link|comment|label|BT_webanno.custom.Entity

#Text=Ada fed her_ cat
1-1 0-3 Ada NNP PROPN PER Ada a\\|b nsubj basic 1-2 _ _ _
1-2 4-7 fed VBD VERB _ feed _ root basic 1-2 _ _ _
1-3 8-12 her_ PRP$ PRON _ her\\_ *[1]|*[2] poss basic 1-4 hm|* ana|owns 1-1[0_2]|1-1[0_1]
1-4 13-16 cat NN NOUN _ cat *[1] obj basic 1-2 _ _ _
"""


def tabbed(text):
    lines = text.split("\n")
    return "\n".join(f"{x} ".replace(" ", "\t") if x[:1].isdigit() else x for x in lines)


@pytest.mark.parametrize(
    "change",
    [
        tabbed,
        str,
        lambda text: "\ufeff\n" + tabbed(text).replace("\n", "\r\n").rstrip(),
        lambda text: text.replace("referenceType|referenceRelation", "referenceRelation|x"),
    ],
)
def test_a_chain_is_cut_at_a_link_that_is_no_identity(load, chains, notes, change):
    (document,) = load({"a.tsv": change(CHAINS)})
    assert chains(document) == [["Old Ada", "She"], ["Ada"], ["it"]]
    assert document.features["text"] == "😀 Old Ada left. \nShe took\nit"
    assert document.words["begin_char"].tolist() == [0, 2, 6, 10, 14, 17, 21, 26]
    assert document.words["sentence"].tolist() == [0] * 5 + [1] * 3
    assert len(notes) == 1 and "coref (1). Left out: bridging (1)" in notes[0]


def test_spans_relations_and_tags(load, chains, notes):
    (document,) = load({"word.tsv": tabbed(ARCS)}, "word.tsv")
    assert chains(document) == [["Ada", "her_"], ["her_ cat"]]
    words = document.words
    assert words["xpos"].tolist() == ["NNP", "VBD", "PRP$", "NN"]
    assert words["lemma"].tolist() == ["Ada", "feed", "her_", "cat"]
    assert words["governor"].tolist() == [1, -1, 3, 1]
    assert (words["upos"][0], words["deprel"][1], words["ner"][0]) == ("PROPN", "root", "B-PER")
    assert "Entity (3). Left out: NamedEntity (1)" in notes[1]


def test_dependencies_that_are_no_tree_are_left_out(load, notes):
    (document,) = load({"a.tsv": ARCS.replace("root basic 1-2", "root basic 1-1")})
    assert document.words["governor"].tolist() == [-1] * 4
    assert "no tree: 1" in notes[-1]


def test_slots(load, chains):
    text = """#FORMAT=WebAnno TSV 3.3
#T_SP=x.Mention|ROLE_x.Mention:antecedent_x.MentionAntecedentLink|x.Mention
#Text=Al Bo he they
1-1 0-2 Al _ *
1-2 3-5 Bo _ *
1-3 6-8 he * 1-1
1-4 9-13 they *;* 1-1;1-2
"""
    assert chains(load({"a.tsv": text})[0]) == [["Al", "he"], ["Bo"], ["they"]]


def test_of_several_chain_layers_that_of_coreference_is_used(load, chains):
    text = """#FORMAT=WebAnno TSV 3.3
#T_CH=x.CorefLink|referenceType|referenceRelation
#T_CH=x.ThemeLink|referenceType|referenceRelation
#Text=a b c
1-1 0-1 a *[1] *->1-1 *[2] *->2-1
1-2 2-3 b *[1] *->1-2 _ _
1-3 4-5 c _ _ *[2] *->2-2
"""
    assert chains(load({"a.tsv": text})[0]) == [["a", "b"]]
    assert chains(load({"a.tsv": text}, relations=("Theme",))[0]) == [["a", "c"]]


def test_a_part_of_a_token_is_widened(load, chains, notes):
    text = CHAINS.replace("took _ _", "took _ _\n2-2.1 23-25 oo *[3] *->3-1")
    assert ["took"] in chains(load({"a.tsv": text})[0])
    assert "widened to whole tokens: 1" in notes[-1] and "a.tsv:17" in notes[-1]


def test_a_missing_row_is_noted(load, notes):
    load({"a.tsv": CHAINS.replace("1-4 11-15 left _ _\n", "")})
    assert "text that is in no token: 1" in notes[-1]


def test_wrong_offsets_yield_to_the_text(load, chains, notes):
    (document,) = load({"a.tsv": CHAINS.replace("22-26", "2-6").replace("0-2", "0-1")})
    assert document.words["string"].tolist()[::6] == ["😀", "took"]
    assert chains(document) == [["Old Ada", "She"], ["Ada"], ["it"]]
    assert "not at their offsets" in notes[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHAINS.replace("left _ _", "left _"), ":9: 4 columns, where the header declares 5"),
        (CHAINS.replace("15 left", "15 went"), ":9: the token is 'went', but its #Text"),
        (CHAINS.replace("*->1-3", "*"), ":17: .* no link of a chain"),
        (CHAINS.replace("2-2 ", "2-1 "), ":15: a later token has the id 2-1"),
        (CHAINS.replace("TSV 3.3", "TSV 2"), ":1: .*version 3"),
        (CHAINS.replace("1-4 11", "x 11"), ":9: .* no row of a token"),
        (CHAINS.replace("18-21", "99999990-99999993"), ":15: the limit for a text"),
        (CHAINS + CHAINS, ":18: a second header"),
        (CHAINS + "#Text=More", ":18: the file ends before"),
        (CHAINS[: CHAINS.index("2-3")], ":16: the file ends before"),
        (ARCS.replace("1-1[0_2]", "1-2[0_2]"), r":12: a relation refers to '1-2\[0_2\]'"),
    ],
)
def test_refusals(load, text, cause):
    with pytest.raises(SucreError, match=f"a.tsv{cause}"):
        load({"a.tsv": text})


def test_a_project_names_its_documents_by_their_folders(load):
    files = {f"curation/{name}.txt/CURATION_USER.tsv": CHAINS for name in ("one", "two")}
    assert [each.name for each in load(files)] == ["one", "two"]
