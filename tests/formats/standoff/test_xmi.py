import io
from zipfile import ZipFile

import pytest

from sucre.corpus.errors import SucreError

API = "http:///de/tudarmstadt/ukp/dkpro/core/api"
TOKENS = "".join(
    f'<seg:Token xmi:id="{10 + n}" sofa="1" begin="{a}" end="{b}" unknown="x"/>\n'
    for n, (a, b) in enumerate([(0, 2), (3, 6), (7, 10), (11, 14), (15, 18)])
)
CHAIN = """<coref:CoreferenceChain xmi:id="20" sofa="1" first="21"/>
<coref:CoreferenceLink xmi:id="21" sofa="1" begin="3" end="6" next="22"/>
<coref:CoreferenceLink xmi:id="22" sofa="1" begin="11" end="14"/>
"""


def xmi(body=TOKENS + CHAIN, text="😀 Zoë fed her cat", prolog='<?xml version="1.0"?>'):
    return f"""{prolog}
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:seg="{API}/segmentation/type.ecore" xmlns:coref="{API}/coref/type.ecore"
 xmlns:pos="{API}/lexmorph/type/pos.ecore" xmlns:dep="{API}/syntax/type/dependency.ecore"
 xmlns:meta="{API}/metadata/type.ecore" xmlns:my="http:///webanno/custom.ecore">
{body}<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="{text}"/>
</xmi:XMI>"""


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        xmi(),
        xmi(CHAIN),
        "\ufeff" + xmi().replace("\n", "\r\n"),
        xmi(prolog='<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16"),
        xmi(prolog='<?xml version="1.0" encoding="ISO-8859-1"?>').encode(
            "latin-1", "xmlcharrefreplace"
        ),
        xmi(text="😀&#12;Zoë fed her cat", prolog='<?xml version="1.1"?>'),
    ],
)
@pytest.mark.parametrize("name", ["a.xmi", "a.xml"])
def test_a_chain_in_any_encoding_with_or_without_tokens(load, chains, content, name):
    (document,) = load({name: content})
    assert chains(document) == [["Zoë", "her"]]
    assert document.words["begin_char"].tolist() == [0, 2, 6, 10, 14]


def test_tags_dependencies_sentences_and_language(load):
    more = """<pos:POS_PROPN xmi:id="30" sofa="1" begin="3" end="6" PosValue="NNP"/>
<seg:Lemma xmi:id="31" sofa="1" begin="7" end="10" value="feed"/>
<dep:NSUBJ xmi:id="32" sofa="1" begin="3" end="6" Governor="12" Dependent="11"
 DependencyType="nsubj"/>
<seg:Sentence xmi:id="33" sofa="1" begin="3" end="18"/>
<meta:DocumentMetaData xmi:id="34" sofa="1" begin="0" end="18" language="en-GB"/>"""
    (document,) = load({"a.xmi": xmi(TOKENS + more)})
    words = document.words
    assert (words["xpos"][1], words["lemma"][2], words["deprel"][1]) == ("NNP", "feed", "nsubj")
    assert words["governor"].tolist() == [-1, 2, -1, -1, -1]
    assert (words["sentence"].tolist(), document.features["language"]) == ([0, 1, 1, 1, 1], "en")


def test_custom_spans_with_relations_and_slots(load, chains, notes):
    body = """<my:NP xmi:id="30" sofa="1" begin="3" end="6" class="a"><tags>x</tags></my:NP>
<my:NP xmi:id="31" sofa="1" begin="11" end="14"/>
<my:NP xmi:id="32" sofa="1" begin="11" end="18" owner="35"/>
<my:Rel xmi:id="33" sofa="1" begin="3" end="6" Governor="31" Dependent="30" type="coref"/>
<my:Rel xmi:id="34" sofa="1" begin="3" end="6" Governor="32" Dependent="30" type="bridge"/>
<my:NPOwnerLink xmi:id="35" target="31"/>
<my:Mood xmi:id="36" sofa="1" begin="0" end="2"/>"""
    assert chains(load({"a.xmi": xmi(TOKENS + body)})[0]) == [["Zoë", "her"], ["her cat"]]
    assert "Left out: bridge (1), owner (1)" in notes[0] and "Left out: Mood (1)" in notes[1]
    assert chains(load({}, relations=("owner",))[0]) == [["Zoë"], ["her cat", "her"]]


def test_a_type_system_gives_the_supertypes(load):
    types = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>
<typeDescription><name>webanno.custom.Unit</name><supertypeName>
de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</supertypeName></typeDescription>
</types></typeSystemDescription>"""
    body = '<my:Unit xmi:id="2" sofa="1" begin="3" end="10"/>'
    (document,) = load({"a.xmi": xmi(body), "TypeSystem.xml": types})
    assert document.words["string"].tolist() == ["Zoë fed"]


def test_an_exported_zip_is_named_by_its_title(load, chains):
    title = '<meta:DocumentMetaData xmi:id="2" sofa="1" documentTitle="my story.txt"/>'
    files = {"admin.xmi": xmi(TOKENS + CHAIN + title), "TypeSystem.xml": "<types/>"}
    (document,) = load({"export123.zip": zipped(files)})
    assert (document.name, chains(document)) == ("my story", [["Zoë", "her"]])
    with pytest.raises(SucreError, match="unpack it"):
        load({"project.zip": zipped({"exportedproject.json": "{}"})}, "project.zip")


def test_links_in_a_circle_are_one_entity(load, chains):
    circle = CHAIN.replace('end="14"', 'end="14" next="21"')
    assert chains(load({"a.xmi": xmi(circle)})[0]) == [["Zoë", "her"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", ": the file is empty"),
        (xmi()[:-5], r":\d+: not well-formed XML"),
        ("<words/>", ": it is not UIMA's XMI"),
        (xmi(text="Zoë").encode("latin-1"), ".* name its encoding"),
        (xmi(CHAIN.replace('next="22"', 'next="9"')), ":7: the next of this CoreferenceLink"),
        (xmi(CHAIN.replace('"14"', '"99"')), ".*offsets 11-99"),
        (xmi(CHAIN.replace('begin="3"', 'begin="1"')), ".*offsets 1-6"),
        (xmi(CHAIN.replace('id="22"', 'id="21"')), ":8: .* repeats the xmi:id 21"),
        (xmi(TOKENS.replace('end="6"', 'end="8"')), ":8: the token 'fed' overlaps"),
        (xmi("<a>" * 5000), r":\d+: not well-formed XML"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_refusals(load, content, cause):
    with pytest.raises(SucreError, match=f"(?s)a.xmi{cause}"):
        load({"a.xmi": content})


def test_entities_are_neither_fetched_nor_expanded(load, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    (declarations := tmp_path / "outside.dtd").write_text('<!ENTITY e "hidden">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for doctype, body, text in [
        (f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]', "<a>&e;</a>", "Hi"),
        (f'[<!ENTITY % p SYSTEM "{declarations.as_uri()}"> %p;]', "", "Hi &e;"),
        (f'SYSTEM "{declarations.as_uri()}"', "", "Hi &e;"),
        (f'[<!ENTITY e0 "ha">{laughs}]', "", "&e12;"),
    ]:
        with pytest.raises(SucreError, match=r"(?i)entity") as refusal:
            load({"a.xmi": xmi(body, text, f"<!DOCTYPE x {doctype}>")})
        assert "hidden" not in str(refusal.value)
