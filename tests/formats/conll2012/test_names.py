import json
import re

import pytest

from sucre.corpus.errors import SucreError
from sucre.formats.registry import ReadOptions, read_documents


def begin_lines(text):
    return re.findall("#begin document (.*)", text)


def named(*names):
    return "".join(json.dumps({"doc_key": name, "sentences": [["a"]]}) + "\n" for name in names)


@pytest.mark.parametrize("format", ["conllu", "jsonlines", "semeval"])
def test_parts_outlive_another_format(read, write, sample, format):
    text = write(read(write(read(sample("story.conll")), format)), "conll2012")
    assert begin_lines(text) == ["(story); part 000", "(story); part 001"]
    assert "\nstory\t1\t0\t" in text


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["tale_0", "tale_1"], ["(tale); part 000", "(tale); part 001"]),
        (["bc/cnn/00/cnn_0003_12"], ["(bc/cnn/00/cnn_0003); part 012"]),
        (["nw/wsj/23/wsj_2300"], ["(nw/wsj/23/wsj_2300); part 000"]),
        (["tale", "tale_1"], ["(tale); part 000", "(tale_1); part 000"]),
        (["tale", "tale_0"], ["(tale); part 000", "(tale_0); part 000"]),
    ],
)
def test_e2e_corefs_parts(read, write, names, expected):
    assert begin_lines(write(read(named(*names)), "conll2012")) == expected


def test_two_documents_are_never_written_as_one_part(read, write):
    with pytest.raises(SucreError, match="'tale_0' and 'tale' would both be part 0"):
        write(read(named("tale_0", "tale")), "conll2012")


def test_a_placeholder_gives_way_to_the_files_name(write, tmp_path):
    text = "#begin document (__); __\n1\tIna\t(1)\n\n#end document\n"
    for name in "ab":
        (tmp_path / f"{name}.conll").write_text(text)
    documents = list(read_documents([tmp_path], ReadOptions(), pytest.fail))
    assert [(each.name, each.features["unnamed"]) for each in documents] == [
        ("a", True),
        ("b", True),
    ]
    assert write(documents[:1], "conll2012") == text
    assert begin_lines(write(documents, "conll2012")) == ["(a); part 000", "(b); part 000"]
