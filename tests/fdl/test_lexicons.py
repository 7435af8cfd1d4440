"""Word lists and look-up tables."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_after, compile_file, compile_text, feature_files
from sucre.fdl.lexicons import MAX_LEXICON_BYTES
from tests.fdl.engines import all_links
from tests.fdl.expected import LOOK_UPS, TABLES

CLEAN = "dog\tanimate\nprime minister\tanimate\ncafé\tplace\n"
ENTRIES = {"dog": "animate", "prime minister": "animate", "café": "place"}


def program_of(folder, text, heading="table"):
    (folder / "x.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "a.fdl").write_text(f'{heading} x = "x.txt"  # mine\nx(m1h)')
    return compile_file(folder / "a.fdl")


def entries(program):
    return program.at("link")[0].tree.value.entries


@pytest.mark.parametrize("back_end", ["numpy", "sql", "printed_sql"])
def test_values(engines, back_end):
    program = pickle.loads(pickle.dumps(engines.compile(TABLES + "\n".join(LOOK_UPS))))
    links = zip(*all_links(engines.documents[0]), strict=True)
    rows = dict(zip(links, getattr(engines, back_end)(program), strict=True))
    for column, (expression, expected) in enumerate(LOOK_UPS.items()):
        assert {link: rows[link][column] for link in expected} == expected, expression


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.rstrip(),
        f"# word\tclass\n{CLEAN}\ufeff{CLEAN}",
        CLEAN.replace("dog\t", "dog "),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("prime minister", '"prime minister"'),
        *(CLEAN.replace("\t", gap) for gap in (" ", "    ", "\t\t", " \t ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "  \n", "\t\n", "\n\n", "\n\t\n")),
    ],
)
def test_a_table_as_people_save_it(tmp_path, saved):
    assert entries(program_of(tmp_path, saved)) == ENTRIES


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("list", '#\n#tag\n"\n"# 1"\nNew  York\n', ['"', "#", "# 1", "#tag", "New York"]),
        ("table", "New York 2\na\t-.5\na\t−5e-1", {"New York": 2, "a": -0.5}),
        ("category table", "a\t01\nb\t1\nc\tnone", {"a": "01", "b": "1", "c": "none"}),
    ],
)
def test_keys_and_values(tmp_path, heading, text, expected):
    found = entries(program_of(tmp_path, text, heading))
    assert (list(found) if heading == "list" else found) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "dog\tplace", "4: 'dog' is 'place' here, but 'animate' on line 1"),
        (CLEAN + "hot dog", "4: 'hot dog' needs a tab"),
        ("dog,animate", "1: 'dog,animate' needs a tab"),
        ("dog, animate", "1: 'dog, animate' needs a tab"),
        ("prime minister very animate", "1: .* needs a tab"),
        ("a\tb\tc", "1: this line has 3 columns"),
        ("word\tscore\na\t1\nb\t2", "1: 'score' is not a number.*header"),
        ("a\tx\nb\ty\nc\t1", "3: '1' is a number, but.*`category table`"),
        ("a\t0,5", "1: '0,5' is not a number as in"),
        ("a\t1e999", "1: '1e999' is out of range"),
        (CLEAN.encode("latin-1"), "3: this is not UTF-8"),
        ("a\tb".encode("utf-16-le"), "1: this is not UTF-8"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, message):
    with pytest.raises(SucreError, match=rf"x\.txt:{message}"):
        program_of(tmp_path, text)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('\nlist x = """\na\nb\tc\n"""', "text:4: .* has a tab"),
        ('list x = """\n\n"""', "'x' has no entries"),
        ('list x = """\na\n', "never closed"),
        ('list x = "."', "no file '.'"),
        ('list m1 = "a"', "is a variable"),
        ('list x = ["a"]', 'write list NAME = "FILE"'),
        ("word x = 1", "write NAME: EXPRESSION"),
    ],
)
def test_a_faulty_statement(source, message):
    with pytest.raises(SucreError, match=message):
        compile_text(source)


def test_the_size_limit(tmp_path):
    with pytest.raises(SucreError, match="may hold 10,000,000 bytes together"):
        program_of(tmp_path, "a" * (MAX_LEXICON_BYTES + 1), "list")


def test_the_text_stands_alone_even_with_a_large_table(tmp_path):
    program = program_of(tmp_path, "".join(f"word {n}\t{n}\n" for n in range(30_000)))
    (tmp_path / "x.txt").unlink()
    (tmp_path / "b.fdl").write_text(program.text)
    saved = compile_file(tmp_path / "b.fdl")
    assert (saved.text, saved.features) == (program.text, program.features)
    assert len(entries(saved)) == 30_000


def test_any_file_is_refused_or_stands_alone(tmp_path):
    pieces = st.sampled_from(['"""', '"', "\n", "\r", "\t", " ", "#", "a", "1", "\\", "\u2028"])

    @given(st.lists(pieces, max_size=12).map("".join), st.sampled_from(["list", "table"]))
    def check(text, heading):
        try:
            program = program_of(tmp_path, text, heading)
        except SucreError as error:
            assert str(error).startswith(str(tmp_path))
        else:
            assert compile_text(program.text, trusted=()).features == program.features

    check()


def test_a_models_source_reads_no_file(tmp_path):
    (tmp_path / "x.txt").write_text("a")
    with pytest.raises(SucreError, match="would read the file"):
        compile_text(f'list x = "{tmp_path}/x.txt"', trusted=())


def test_files_are_found_beside_the_file_that_names_them(tmp_path):
    (tmp_path / "lists").mkdir()
    program = program_of(tmp_path / "lists", CLEAN)
    (tmp_path / "top.fdl").write_text('include "lists/a"')
    assert compile_file(tmp_path / "top.fdl").features == program.features
    assert [path.name for path in feature_files(tmp_path / "top.fdl")] == [
        *("top.fdl", "a.fdl", "x.txt")
    ]


def test_a_later_text_can_use_a_table(tmp_path):
    assert entries(compile_after(program_of(tmp_path, CLEAN), "x(m2h)", {}, "later")) == ENTRIES
