import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sucre import SucreError
from sucre.formats.source import MARK_DEPTH
from sucre.formats.text.marked import MarkedText, marked_line, read_marked

STORY = "# Two cases\nnames\t[[His|1] son|b-2] met [Zoë|3].\n\nAnn:\\n[I|1] left.\n"
RECORDS = [
    MarkedText("cases-2", "His son met Zoë.", [(0, 7, "b-2"), (0, 3, "1"), (12, 15, "3")], "names"),
    MarkedText("cases-4", "Ann:\nI left.", [(5, 6, "1")]),
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("marked") / "cases.txt"

    def read(text, encoding=None):
        path.write_bytes(text.encode(encoding or "utf-8"))
        return list(read_marked([path], encoding))

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (STORY, None),
        (STORY, "cp1252"),
        ("\ufeff" + STORY.replace("\n", "\r\n"), None),
        (STORY.rstrip(), None),
        (STORY.replace("\n", "\t\t\n"), None),
        (f"  {STORY} \n\n", None),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text, encoding, read):
    assert read(text, encoding) == RECORDS


def test_escapes(read):
    [record] = read(r"\#1 \[sic\] a|b [c\|d\\|x]\t#")
    assert record == ("cases-1", "#1 [sic] a|b c|d\\\t#", [(13, 17, "x")], None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kind\tSee [Ann and [Bo|1].", "column 10: this [ is never closed"),
        ("Ann|1] left", "column 4: '|1]' closes a mark that no [ has opened"),
        ("Ann] left", "column 4: this ] closes no mark"),
        ("[Ann] left", "column 5: a mark must end with"),
        ("[Ann|] left", "column 5: a mark must end with"),
        ("[Ann|a b] left", "column 5: a mark must end with"),
        ("[Ann|a|b] left", "column 5: a mark must end with"),
        ("Ann [ |1] left", "column 5: this mark has no words"),
        (r"C:\docs", r"column 3: '\d' is not an escape"),
        ("Ann\\", r"column 4: '\' is not an escape"),
        ("[Ann|1]\tleft", "a mark before the tab"),
    ],
)
def test_a_mistake_is_named_with_its_place(line, cause, read):
    with pytest.raises(SucreError) as refusal:
        read(f"Fine.\n{line}\n")
    assert f"cases.txt:2: {cause}" in str(refusal.value)


def test_nesting_has_a_limit(read):
    line = "[" * MARK_DEPTH + "it" + "|1]" * MARK_DEPTH
    assert marked_line(*read(line)) == line
    with pytest.raises(SucreError, match=f"marks within marks is {MARK_DEPTH}"):
        read(f"[{line}|1]")


def test_a_file_of_comments_is_refused(read):
    with pytest.raises(SucreError, match="holds no words"):
        read("# nothing\n\n")


def test_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "a.marked"]
    for path in paths:
        path.write_text("Hello.")
    assert [each.name for each in read_marked(paths)] == [f"{p.as_posix()}-1" for p in paths]


TEXTS = st.text("an []|\\#\t\n\r\u2028é", min_size=1, max_size=12)
SPANS = st.tuples(st.integers(0, 11), st.integers(1, 12), st.text("1n|\\#", min_size=1, max_size=2))


@given(TEXTS, st.lists(SPANS, max_size=20), st.none() | TEXTS.map(str.strip).filter(bool))
def test_a_written_line_reads_back(read, text, spans, genre):
    assume(text.strip())
    mentions = []
    for start, end, entity in sorted(spans, key=lambda span: (span[0], -span[1])):
        crosses = any(start < other < end for _, other, _ in mentions)
        if end <= len(text) and text[start:end].strip() and not crosses:
            mentions.append((start, end, entity))
    record = MarkedText("cases-1", text, mentions, genre)
    assert read(marked_line(record)) == [record]


@pytest.mark.parametrize(
    ("text", "mentions", "cause"),
    [
        ("a b c", [(0, 3, "1"), (2, 5, "2")], "mentions that cross"),
        ("a b c", [(1, 2, "1")], "a mention without words"),
        ("a b c", [(4, 6, "1")], "a mention without words"),
        ("a b c", [(0, 1, "my id")], "the entity id"),
        ("a b c", [(0, 1, "1")] * (MARK_DEPTH + 1), "nested more than"),
        (" ", [], "no words"),
    ],
)
def test_what_a_line_cannot_hold_is_refused(text, mentions, cause):
    with pytest.raises(SucreError, match=cause):
        marked_line(MarkedText("story", text, mentions))
