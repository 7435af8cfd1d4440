import pytest

from sucre.corpus.errors import SucreError
from sucre.formats.registry import ReadOptions, read_documents

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n \n\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "spaces for tabs": lambda text: text.replace("\t", " "),
    "aligned": lambda text: text.replace("\t", "   "),
}


@pytest.mark.parametrize("change", SAVED_AS)
@pytest.mark.parametrize("name", ["story.conllu", "story.conll", "story.semeval", "story.jsonl"])
def test_files_as_people_save_them(read, write, sample, name, change):
    text = sample(name)
    assert write(read(SAVED_AS[change](text)), "conllu") == write(read(text), "conllu")


def test_folder(tmp_path, sample):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "z.key").write_text(sample("story.conll"), encoding="utf-8")
    (tmp_path / "b.conllu").write_text("1\tHi" + "\t_" * 8)
    for other in (".hidden.conllu", "LICENSE.txt", "README.md", "notes.json"):
        (tmp_path / other).write_text("not a corpus")
    warnings = []
    names = [each.name for each in read_documents([tmp_path], ReadOptions(), warnings.append)]
    assert names == ["story", "story_part1", "b"]
    assert ["notes.json" in warning for warning in warnings] == [True]


def test_unreadable_paths(tmp_path):
    def read(path):
        return list(read_documents([path], ReadOptions(), pytest.fail))

    with pytest.raises(SucreError, match="no corpus files"):
        read(tmp_path)
    with pytest.raises(SucreError, match="No such file"):
        read(tmp_path / "a.conllu")
    (tmp_path / "a.conllu").write_bytes("café".encode("latin-1"))
    with pytest.raises(SucreError, match="not UTF-8"):
        read(tmp_path / "a.conllu")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("\n", {}, "empty"),
        ("# note", {"format": "conllu"}, "no words"),
        ("Some prose.", {}, "--format"),
        ("x", {"format": "conlu"}, "did you mean conllu"),
        ("x", {"format": "conllu", "columns": "form"}, "leave it out"),
    ],
)
def test_refusals(read, text, options, cause):
    with pytest.raises(SucreError, match=cause):
        read(text, **options)


def test_broken_mentions_are_all_listed_or_skipped(read, sample):
    text = sample("story.conll").replace("\t1)\n", "\t-\n").replace("*\t(1)\n", "*\t1)\n")
    with pytest.raises(SucreError, match=r"(?s)input:2: .*input:12: .*--skip-invalid"):
        read(text)
    warnings = []
    documents = read(text, warnings.append, skip_invalid=True)
    assert [len(each.markables) for each in documents] == [3, 0]
    assert len(warnings) == 2


def test_up_to_a_thousand_broken_mentions_are_listed(read):
    with pytest.raises(SucreError, match=r"input:1000: .*\n\.\.\. and 2 more"):
        read("a 1)\n" * 1002, format="conll2012")
