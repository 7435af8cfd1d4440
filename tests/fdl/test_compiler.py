import pytest

from sucre.corpus.columns import Column
from sucre.corpus.errors import SucreError
from sucre.fdl.attributes import Attributes
from sucre.fdl.compiler import compile_after, compile_file, compile_text, feature_files

CLEAN = "group basic\n# a comment\nlet n = 2\na: m1.words > n  # why\n  && true\nb: 'é'\n"


def trees(program):
    return [(feature.name, feature.group, feature.tree) for feature in program.at("link")]


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.fdl").write_bytes(text.encode())
    return folder / f"{next(iter(files))}.fdl"


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("true &&\nfalse", "true && false"),
        ("true\n\n# why\n|| false", "true || false"),
        ("min(\n1,\n2\n)", "min(1, 2)"),
        ("x:\n1", "x: 1"),
        ("m1h\n.lemma", "m1h.lemma"),
        ("if true\nthen 1\nelse 2", "if true then 1 else 2"),
        ("1\n- 2", "1 - 2"),
        ("m1h\n(true)\n!true", "feature_1: m1h\nfeature_2: true\nfeature_3: !true"),
        ('"#("\n1', "feature_1: '#('\nfeature_2: 1"),
    ],
)
def test_line_breaks(broken, whole):
    assert trees(compile_text(broken)) == trees(compile_text(whole))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(" ", "\t"),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "  \n", "\n\n")),
    ],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    assert trees(compile_file(write(tmp_path, a=saved))) == trees(compile_text(CLEAN))


def test_a_file_that_is_not_utf8(tmp_path):
    (tmp_path / "a.fdl").write_bytes(CLEAN.encode("latin-1"))
    with pytest.raises(SucreError, match=r"a\.fdl:6: this is not UTF-8"):
        compile_file(tmp_path / "a.fdl")


def test_a_feature_may_take_the_name_of_a_function():
    first, second = compile_text("alias: alias(m1, m2)\nalias && alias(m1, m2)").at("link")
    assert second.tree.args == (first.tree, first.tree)


@pytest.mark.parametrize("name", ["list", "table", "end", "sum", "clause", "subject", "markables"])
def test_a_name_of_the_language_is_free(name):
    source = "let N = 1\nN\nN: 2\nlet N(N) = N\nN(3)\nword N: 4\nm1h.N\nmarkable N: 5\nm1.N"
    assert [f.tree.value for f in compile_text(source.replace("N", name)).at("link")] == [
        *range(1, 6)
    ]


def test_a_column_hides_an_attribute_only_from_the_user():
    names = ("ancestors", "subject", "object", "markable")
    columns = {"word": tuple(Column(name, "number") for name in names)}
    assert not set(names) & set(
        Attributes({}).names("word")
    )  # or import-features would refuse them
    for name in names:
        assert compile_text(f"m1h.{name}", columns).at("link")[0].tree.op == "column"
    source = "c_commands(m1, m2) && dominates(m1, m2) && any(m1h.clause.arguments)"
    assert trees(compile_text(source, columns)) == trees(compile_text(source))


def test_a_group_ends():
    program = compile_text("group a\ngroup b\n1\nend group\n2\nend group\n3")
    assert [feature.group for feature in program.at("link")] == ["b", "a", ""]


def test_a_file_is_included_once_and_the_text_stands_alone(tmp_path):
    top = 'include "b"\ninclude "c.fdl" # again\nx: y + z'
    program = compile_file(write(tmp_path, a=top, b='include "c"\ny: z # end', c="z: 1"))
    assert [feature.name for feature in program.at("link")] == ["z", "y", "x"]
    assert trees(compile_text(program.text)) == trees(program)


@pytest.mark.parametrize("trusted", [(), ("soon",)])
def test_a_models_source_includes_no_file(trusted):
    assert compile_text('include "soon"').at("link")
    with pytest.raises(SucreError, match="would include the file 'soon'"):
        compile_text('include "soon"', trusted=trusted)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": 'include "b"', "b": 'include "a"'}, "a.fdl → b.fdl → a.fdl"),
        ({"a": 'include "a"'}, "in a circle"),
        ({"a": 'include "b"'}, r"a\.fdl:1:9: no file 'b'"),
        ({"a": f'include "{"b" * 5000}"'}, "no file"),
        ({"a": 'include "b"', "b": "\nm1h.lema"}, r"b\.fdl:2:5: "),
        ({f"a{n}": f'include "a{n + 1}"' for n in range(30)}, "nested over 20 deep"),
        ({"a": "#" * 200_001}, "200,000 bytes"),
    ],
)
def test_bad_files(tmp_path, files, message):
    with pytest.raises(SucreError, match=message):
        compile_file(write(tmp_path, **files))


def test_the_files_that_a_feature_file_reads(tmp_path):
    top = write(tmp_path, a='include "b"\ninclude "gone"', b='m1.own\ninclude "a"\ninclude "en"')
    assert [path.stem for path in feature_files(top)] == ["a", "b", "en", "universal"]
    assert feature_files(tmp_path / "gone.fdl") == []


def test_a_later_text_can_use_the_names_of_a_program():
    program = compile_text("markable long: m.words > 3\nlet head(x) = x.head.lemma\nfirst: m1.long")
    later = compile_after(program, "first && head(m2) == 'a'", {}, "later")
    assert [feature.tree for feature in later.at("link")] == [
        compile_text("m1.words > 3 && m2h.lemma == 'a'").at("link")[0].tree
    ]
