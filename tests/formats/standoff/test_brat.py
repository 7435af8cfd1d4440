import pytest

from sucre.corpus.errors import SucreError

TEXT = "Ada met Bo.\nShe liked his hat.\n"
ANN = (
    "T1\tPerson 0 3\tAda\nT2\tPerson 8 10\tBo\nT3\tPerson 12 15\tShe\nT4\tPerson 22 25\this\n"
    "T5\tThing 22 29\this hat\n"
    "R1\tCoreference Arg1:T3 Arg2:T1\t\n*\tEquiv T2 T4\nR2\tPart-of Arg1:T5 Arg2:T2\n"
)
CHAINS = [["Ada", "She"], ["Bo", "his"], ["his hat"]]


def story(ann=ANN, text=TEXT):
    return {"story.txt": text, "story.ann": ann}


@pytest.mark.parametrize("path", ["", "story.txt", "story.ann"])
def test_a_folder_or_either_file(load, chains, path):
    (document,) = load(story() | {"annotation.conf": "[entities]"}, path)
    assert (document.name, chains(document)) == ("story", CHAINS)
    assert document.features["text"] == TEXT
    assert document.words["begin_char"].tolist() == [0, 4, 8, 10, 12, 16, 22, 26, 29]
    assert document.words["sentence"].tolist() == [0] * 4 + [1] * 5


def test_one_note_counts_the_types_of_all_files(load, notes):
    load(story() | {"more.txt": TEXT, "more.ann": ANN, "visual.conf": ""})
    assert notes == [
        "Relations taken for identity: Coreference (2), Equiv (2). Left out: Part-of (2). "
        "Choose others with --relations NAME.",
        "Spans taken for markables: Person (8), Thing (2). Choose others with --spans NAME.",
    ]


def test_the_user_chooses_relations_and_spans(load, chains):
    (document,) = load(story(), relations=("part-of", "Equiv"))
    assert chains(document) == [["Ada"], ["Bo", "his hat", "his"], ["She"]]
    assert chains(load(story(), spans=("Person",))[0]) == CHAINS[:2]
    with pytest.raises(SucreError, match=r"did you mean Equiv\? .*Coreference, Equiv, Part-of"):
        load(story(), relations=("Equv",))


def test_no_relation_is_recognised(load, notes):
    (document,) = load(story(ANN.replace("Coreference", "Knows").replace("Equiv", "Bridge")))
    assert len(document.chains()) == 5
    assert "No relation is known to mean identity" in notes[0] and "Knows (1)" in notes[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        str.rstrip,
    ],
)
def test_both_files_as_people_save_them(load, chains, change):
    (document,) = load(story(change(ANN), change(TEXT)))
    assert chains(document) == CHAINS
    assert document.features["text"] == change(TEXT).removeprefix("\ufeff")


def test_spaces_for_tabs_and_blank_lines(load, chains):
    assert chains(load(story(ANN.replace("\t", "  ").replace("\n", " \n\n")))[0]) == CHAINS


@pytest.mark.parametrize(
    ("text", "start"),
    [
        *((f"Hi{ending}Ada", start) for ending in ("\r\n", "\n", "\r") for start in (3, 4)),
        *(("Hi\r\nHo\nAda", start) for start in (6, 7, 8)),
        ("\ufeffHi Ada", 4),
        *(("😀😀 Ada", start) for start in (3, 5)),
    ],
)
def test_the_quote_tells_how_the_offsets_count(load, chains, text, start):
    assert chains(load(story(f"T1\tX {start} {start + 3}\tAda", text))[0]) == [["Ada"]]


def test_odd_spans(load, chains):
    text = "the red and blue cars of Ada's\nmother: dámelo"
    ann = (
        "T1\tX 0 7;17 21\tthe red cars\nT2\tX 24 28\t Ada\nT3\tX 25 30;31 37\tAda's mother\n"
        "T4\tX 41 43\tme\nT5\tX 8 12\nT6\tX 28 37\t's\nmother\n"
    )
    (document,) = load(story(ann, text))
    expected = ["the red cars", "and", "Ada 's mother", "Ada", "'s mother", "me"]
    assert chains(document) == [[each] for each in expected]
    assert document.markables["parts"].tolist() == [((0, 1), (4, 4)), *[None] * 5]
    assert document.words["string"].tolist()[-3:] == ["dá", "me", "lo"]


def test_a_span_of_no_width_is_a_zero(load):
    ann = "T1\tX 0 3\tAna\nT2\tX 10 10\t\nR1\tcoref Arg1:T2 Arg2:T1"
    (document,) = load(story(ann, "Ana vino. Cantó."))
    assert document.words["string"].tolist() == ["Ana", "vino", ".", "∅", "Cantó", "."]
    assert document.words["sentence"].tolist() == [0, 0, 0, 1, 1, 1]
    assert document.words["position"].tolist() == [1, 2, 3, 0, 1, 2]
    assert (document.markables["begin"].tolist(), document.chains()) == ([0, 3], [[0, 1]])


def test_events_attributes_notes_and_normalisations(load, chains, notes):
    more = (
        "T6\tMeet 4 7\tmet\nE1\tMeet:T6 Agent:T1\nA1\tNegated E1\n#1\tAnnotatorNotes T1\tWho?\n"
        "N1\tReference T1 Wiki:7\tAda\nN2\tReference T2 Wiki:7\tAda\nT7\tLike 16 21\tliked\n"
        "E2\tLike:T7\n"
    )
    assert chains(load(story(ANN + more))[0]) == CHAINS
    assert "Reference (1)" in notes[0] and "Left out: Meet (1), Like (1)" in notes[1]
    assert notes[2] == "Not read: events (2), attributes (1), notes (1)."
    assert ["Ada", "Bo"] in chains(load(story(ANN + more), relations=("Reference",))[0])
    assert ["met", "liked"] in chains(load(story(ANN + more + "R3\tCoref Arg1:E1 Arg2:E2"))[0])


def test_files_that_were_joined_reuse_their_ids(load, chains, notes):
    ann = (
        "T1\tX 0 3\tAda\nT2\tX 12 15\tShe\nR1\tCoref Arg1:T2 Arg2:T1\nT9\tX 8 10\tBo\n"
        "T9\tX 8 10\tBo\nR1\tCoref Arg1:T1 Arg2:T9\nT1\tX 22 25\this\n"
    )
    assert chains(load(story(ann))[0]) == CHAINS[:2]
    assert "reuse an id" in notes[-1] and "story.ann:7" in notes[-1]


def test_texts_without_annotations(load, notes):
    documents = load(story() | {"bare.txt": "Hi.", "empty.txt": "Ho.", "empty.ann": ""})
    sizes = {each.name: len(each.markables) for each in documents}
    assert sizes == {"bare": 0, "empty": 0, "story": 5}
    assert "no .ann file" in notes[-1] and "bare.txt" in notes[-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tX 5 8\tmet", "T9 quotes 'met', but at its offsets story.txt has 'et '"),
        ("T9\tX 5 99\tmet", "no range within the 31 characters"),
        ("T9\tX 5 999999\tmet", "limit of 100,000 characters"),
        ("T9\tX 7 4\tmet", "no range within"),
        ("T9\tX 3 4\t ", "only white space"),
        ("T9\tX four 7\tmet", "write it like T1"),
        ("R9\tCoref Arg1:T1 Arg2:T99", "links 'T99', but no line has that id"),
        ("R9\tCoref T1", "write it like R1"),
        ("hello there", "no annotation of brat's"),
    ],
)
def test_broken_lines_stop_the_load_or_are_skipped(load, chains, line, cause):
    with pytest.raises(SucreError, match=f"story.ann:9: .*{cause}"):
        load(story(ANN + line))
    assert chains(load(story(ANN + line), skip_invalid=True)[0]) == CHAINS


def test_refusals(load):
    with pytest.raises(SucreError, match=r"its text, lost\.txt, is not beside it"):
        load({"lost.ann": ANN}, "lost.ann")
    with pytest.raises(SucreError, match="not UTF-8"):
        load(story("", "café".encode("latin-1")), "story.ann")
    with pytest.raises(SucreError, match="limit of 2,000 words"):
        load(story("T1\tX 0 6000", "a " * 3000), "story.ann")


def test_files_of_one_name_are_known_by_their_paths(load):
    files = {f"{folder}/{name}": text for folder in "ab" for name, text in story().items()}
    assert [each.name for each in load(files)] == ["a/story", "b/story"]
