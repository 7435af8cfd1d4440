import pytest

from sucre.corpus.errors import SucreError

WORDS = "Jörg baut Boote . Er mag sein Haus sehr . Das Dach"
COMMON = r"""<common_paths><basedata_path>basedata\</basedata_path>
<markable_path>Markables\</markable_path><scheme_path>Schemes\</scheme_path><annotations>
<level name="np" schemefile="np.xml">$_np_level.xml</level>
<level name="sentence">$_sentence_level.xml</level>
<level name="pos">$_pos_level.xml</level></annotations></common_paths>"""
MARKABLES = """<markable id="markable_1" span="word_1" coref_class="set_1"/>
<markable id="markable_2" span="word_5" coref_class="set_1"/>
<markable id="markable_3" span="word_7" coref_class="empty" ref="markable_2" type="ident"/>
<markable id="markable_4" span="word_7..word_8" coref_class="empty" ref="empty"/>
<markable id="markable_5" span="word_11..12" ref="np:markable_4" type="bridge"/>
<markable id="markable_6" span="word_3,word_8..word_9" antecedent="markable_1;markable_4"/>"""
CHAINS = [["Jörg", "Er", "sein"], ["Boote Haus sehr"], ["sein Haus"], ["Das Dach"]]


def level(markables):
    return f'<!DOCTYPE markables SYSTEM "m.dtd"><markables xmlns="x/np">{markables}</markables>'


def project(markables=MARKABLES, words="w.xml"):
    listed = "".join(f'<word id="word_{n}">{w}</word>' for n, w in enumerate(WORDS.split(), 1))
    declaration = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    return {
        "doc.mmax": f"<mmax_project><words>{words}</words></mmax_project>",
        "common_paths.xml": COMMON,
        "Basedata/w.xml": f"{declaration}<words>{listed}</words>".encode("latin-1"),
        "Markables/doc_np_level.xml": level(markables),
        "Markables/doc_pos_level.xml": level('<markable id="markable_1" span="word_2"/>'),
        "Markables/doc_sentence_level.xml": level(
            '<markable id="a" span="word_5..word_8"/><markable id="b" span="word_1..word_4"/>'
        ),
        "Markables/m.dtd": "not read",
    }


@pytest.mark.parametrize("path", ["", "doc.mmax"])
@pytest.mark.parametrize("without", [None, "common_paths.xml"])
def test_sets_and_pointers(load, chains, notes, path, without):
    (document,) = load({name: text for name, text in project().items() if name != without}, path)
    assert (document.name, chains(document)) == ("doc", CHAINS)
    assert document.words["sentence"].tolist() == [0] * 4 + [1] * 4 + [2] * 4
    assert "text" not in document.features and "begin_char" not in document.words
    assert "Left out: antecedent:split (2), ref:bridge (1)" in notes[0]
    assert "np (6). Left out: pos (1)" in notes[1] and len(notes) == 2


def test_the_scheme_says_what_is_a_set(load, chains):
    scheme = '<annotationscheme><attribute name="Figur" type="markable_set"/></annotationscheme>'
    files = project(MARKABLES.replace('coref_class="set_1"', 'figur="7"'))
    (document,) = load(files | {"Schemes/np.xml": scheme}, relations=("figur",))
    assert chains(document)[0] == ["Jörg", "Er"]


def test_a_missing_level_is_noted(load, notes):
    load({name: text for name, text in project().items() if "pos" not in name})
    assert "missing: 1, such as doc_pos_level.xml" in notes[-1]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (project(words="lost.xml"), r"its words, lost\.xml, are not in basedata"),
        (project(words=r"..\..\secret.xml"), "which is outside"),
        (project(MARKABLES.replace("word_5", "word_50")), "level.xml:2: the span 'word_50'"),
        (project(MARKABLES.replace('ref="markable_2', 'ref="markable_9')), ":3: ref points at"),
        (project(MARKABLES.replace('id="markable_6', 'id="markable_1')), ":6: two markables"),
    ],
)
def test_refusals(load, files, cause):
    with pytest.raises(SucreError, match=cause):
        load(files)


def test_a_link_may_not_lead_out_of_the_project(load, tmp_path):
    load(project())
    words = tmp_path / "in/Basedata/w.xml"
    words.symlink_to(words.rename(tmp_path / "secret.xml"))
    with pytest.raises(SucreError, match="which is outside"):
        load({})
