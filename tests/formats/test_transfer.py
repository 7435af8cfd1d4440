from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.document import NO_ROW, Markable, markable_table
from sucre.corpus.errors import SucreError
from sucre.formats.registry import FORMATS, ReadOptions, read_documents
from sucre.formats.standoff.names import document_name, file_stem
from sucre.formats.standoff.output import write_folder
from sucre.formats.transfer import transfer_markables

ROWS = """1 Il (a)
2 parle
3-4 du
3 de
4 le (b
5 chat😀 b)

0.1 ∅ (a)
1 vai
2-3 à
2 a
3 a (c
4 casa c)
4.1 ∅ (d
5 l'hôte d)
"""
SHOWN = [0, 1, 2, 3, 4, 6, 9, 11]
"""The words that have characters of their own."""


def conllu(rows):
    def line(id_, form, entity=None):
        return "\t".join([id_, form, *"_" * 7, f"Entity={entity}" if entity else "_"])

    lines = (line(*row.split()) if row else "" for row in rows.split("\n"))
    return "# newdoc id = a/b\n# global.Entity = eid-etype-head-other\n" + "\n".join(lines)


@pytest.fixture(scope="module")
def target(read):
    return read(conllu(ROWS))[0]


def exported(document, format, warn):
    with TemporaryDirectory() as folder:
        write_folder([document], FORMATS[format].folder_writer(), Path(folder), warn)
        return next(read_documents([Path(folder)], ReadOptions(), warn))


def brat(tmp_path, text, ann):
    (tmp_path / "x.txt").write_text(text, encoding="utf-8")
    (tmp_path / "x.ann").write_text(ann, encoding="utf-8")
    return next(read_documents([tmp_path], ReadOptions(), lambda _: None))


def moved(source, target, warn=pytest.fail):
    return target.with_markables(transfer_markables(source, target, warn))


@pytest.mark.parametrize("format", ["brat", "xmi"])
def test_all_but_zeros_come_back(target, entities, format):
    warnings = []
    source = exported(target, format, warnings.append)
    assert source.name == "a/b"
    assert source.features["text"] == "Il parle du chat😀\nvai à casa l'hôte\n"
    assert "left out 1 zero" in warnings[0] and "for 2 markables" in warnings[1]
    back = moved(source, target)
    assert entities(back) == [[((0, 0),)], [((3, 4),)], [((8, 9),)], [((10, 11),)]]
    assert set(back.markables["head"]) == {NO_ROW}


@pytest.mark.parametrize("format", ["brat", "xmi"])
@given(
    st.dictionaries(
        st.sampled_from([(a, b) for a in SHOWN for b in SHOWN if a <= b]), st.sampled_from("xyz")
    )
)
def test_any_markables_come_back(target, entities, format, spans):
    run = target.with_markables(markable_table(Markable(*s, entity=e) for s, e in spans.items()))
    bare = target.with_markables(markable_table([]))
    assert entities(moved(exported(run, format, lambda _: None), bare)) == entities(run)


def test_only_brat_holds_a_discontinuous_markable(target, entities):
    run = target.with_markables(markable_table([Markable(0, 4, parts=((0, 0), (3, 4)))]))
    assert entities(moved(exported(run, "brat", pytest.fail), target)) == entities(run)
    warnings = []
    assert not len(exported(run, "xmi", warnings.append).markables)
    assert "'Il le chat😀' is discontinuous, which xmi cannot hold" in warnings[0]


def test_xmi_keeps_the_words_of_a_contraction(target, write):
    text = write([exported(target, "xmi", lambda _: None)], "conllu")
    assert [line.split("\t")[:2] for line in text.split("\n") if line[:1] in ("3", "4")][:3] == [
        ["3-4", "du"],
        ["3", "de"],
        ["4", "le"],
    ]


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonlines"])
def test_zeros_survive_where_the_words_are_the_same(read, write, target, entities, format):
    assert entities(moved(read(write([target], format))[0], target)) == entities(target)


def test_given_heads_are_kept_and_unknown_zeros_reported(read, target):
    rows = ROWS.replace("(b", "(b--2").replace("2 parle", "1.1 ∅ (z)\n2 parle")
    warnings = []
    back = moved(read(conllu(rows))[0], target, warnings.append)
    assert back.markables["head"].tolist() == [NO_ROW, 4, NO_ROW, NO_ROW, NO_ROW]
    assert "left out 1 markable that the document has no words for" in warnings[0]


def test_heads_are_kept_across_tokenisations(read):
    (source,) = read(conllu("1 to (a--3\n2 -\n3 day a)\n4 ends"))
    (target,) = read(conllu("1 to-\n2 day\n3 ends"))
    markables = moved(source, target).markables
    assert [markables[each].tolist() for each in ("begin", "end", "head")] == [[0], [1], [1]]


def test_a_span_that_cuts_a_word_is_widened(tmp_path, target):
    source = brat(tmp_path, "Il  parle\r\ndu chat😀 vai à casa l' hôte", "T1\tX 34 38\thôte")
    warnings = []
    bare = target.with_markables(markable_table([]))
    assert moved(source, bare, warnings.append).spans(0) == ((11, 11),)
    assert warnings == [
        f"{tmp_path / 'x.ann'}: document 'a/b': widened 1 markable to whole words, such as 'hôte'"
    ]


def test_part_of_a_token_finds_its_word(read):
    rows = "#Text=dame\n1-1\t0-4\tdame\t_\n1-1.1\t2-4\tme\t*"
    (source,) = read(f"#FORMAT=WebAnno TSV 3.3\n#T_SP=x.Mention|\n{rows}", lambda _: None)
    assert moved(source, read(conllu("1-2 dame\n1 da\n2 me"))[0]).spans(0) == ((1, 1),)


def test_a_text_with_markup_takes_markables_from_its_words(tmp_path, read):
    target = brat(tmp_path, "* Ada left", "")
    target.words = target.words.take(target.words["string"] != "*")
    assert moved(read(conllu("1 Ada (a)\n2 le\n3 ft"))[0], target).spans(0) == ((0, 0),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Il\nparla du", r"has 'parla du' \(line 2 of the text\) where the document has 'parle du"),
        ("Il parle", "has its end where the document has 'du chat"),
    ],
)
def test_another_text_is_refused(tmp_path, target, text, cause):
    with pytest.raises(SucreError, match=rf"x\.ann: document 'a/b': the texts differ.*{cause}"):
        moved(brat(tmp_path, text, ""), target)


@given(st.lists(st.text("aA./\\~2F% é", min_size=1, max_size=5), unique=True))
def test_names_become_distinct_files_and_come_back(names):
    names, taken = [*names, "README", "con"], set()
    stems = [file_stem(name, taken) for name in names]
    assert list(map(document_name, stems)) == names
    assert len({stem.casefold() for stem in stems} - {"readme", "con"}) == len(names)
    assert not [stem for stem in stems if stem[0] == "." or {*stem} & {*"/\\%"}]
