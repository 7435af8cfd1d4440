import pytest

from sucre.corpus.errors import SucreError
from sucre.preprocess.prepare import prepare
from sucre.preprocess.words.tags import recognize_tagset, tagset
from tests.preprocess.printing import last_word

XPOS = "string xpos feats"


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("x/PRELS/Gender=Fem|Number=Sing", "stts", "PRON relative nan singular feminine"),
        ("x/N[soort,ev,basis,onz,stan]", "cgn", "N common nan singular neuter"),
        ("x/N(eigen,mv,basis)", "cgn", "N proper nan plural None"),
        (
            "x/VNW[bez,det,stan,vol,3v,ev,nom,met-e,mv-n]",
            "cgn",
            "PRON possessive 3.0 singular feminine",
        ),
        ("x/n/postype=common|gen=m|num=s", "eagles", "N common nan singular masculine"),
        ("x/NCFP000", "eagles", "N common nan plural feminine"),
        ("x/pp3fs000", "eagles", "PRON personal 3.0 singular feminine"),
        ("x/PE/num=p|per=1", "tanl", "PRON personal 1.0 plural None"),
        ("x/NNFS1-----A----", None, "None None nan None None"),
    ],
)
def test_tag_sets(read, text, name, expected):
    document = prepare(read(text, XPOS), "xx")
    assert recognize_tagset(document.words["xpos"]) == name
    assert last_word(document) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [('[tags]\nA = "N"', "expected a table"), ('[patterns]\n"(" = {}', "is no pattern")],
)
def test_a_faulty_tag_set_gets_a_message(own_data, text, message):
    own_data("tagsets/mine.toml", text)
    with pytest.raises(SucreError, match=message):
        tagset("mine")
