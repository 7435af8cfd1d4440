import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sucre.corpus.document import Markable, markable_table
from sucre.corpus.errors import SucreError
from sucre.preprocess.prepare import prepare

WORDS = 9
SENTENCE = "".join(f"{n}\tw{n}" + "\t_" * 8 + "\n" for n in range(1, WORDS + 1))
NAMED = "id,form,lemma,number,gender,head,deprel,speaker,paragraph,ner,coref"


@st.composite
def markables(draw):
    words = sorted(draw(st.sets(st.integers(0, WORDS - 1), min_size=1, max_size=4)))
    if draw(st.booleans()):
        words = list(range(words[0], words[-1] + 1))
    begins = [word for word in words if word - 1 not in words]
    spans = tuple(zip(begins, [word for word in words if word + 1 not in words], strict=True))
    head, entity = draw(st.sampled_from(words)), draw(st.sampled_from("123"))
    return Markable(words[0], words[-1], head, entity, spans if spans[1:] else None)


@pytest.mark.parametrize("format", ["conllu", "conll2012", "semeval", "jsonlines"])
@settings(max_examples=200)
@given(st.lists(markables(), max_size=7))
def test_each_markable_returns_or_is_reported(read, write, format, rows):
    document = read(SENTENCE)[0].with_markables(markable_table(rows))
    lost = []
    text = write([document], format, lost.append)
    (again,) = read(text)

    def found(each):
        heads = each.markables["head"] * (format == "conllu")
        return [(each.spans(row), head) for row, head in enumerate(heads)]

    before = found(document)
    for row in found(again):
        before.remove(row)
    assert len(before) == sum(each.startswith("left out") for each in lost)
    assert write([again], format) == text


@given(st.lists(markables(), max_size=3, unique_by=lambda markable: markable.entity))
def test_different_entities_may_overlap_in_any_way(read, write, entities, rows):
    document = read(SENTENCE)[0].with_markables(markable_table(rows))
    assert entities(read(write([document], "conllu"))[0]) == entities(document)


def test_one_entity_may_nest_and_touch_but_not_cross(read, write, entities):
    def with_spans(*spans):
        table = markable_table(Markable(*span, entity="1") for span in spans)
        return read(SENTENCE)[0].with_markables(table)

    document = with_spans((0, 4), (0, 2), (2, 4), (2, 2), (4, 6))
    for format in ("conllu", "conll2012"):
        assert entities(read(write([document], format))[0]) == entities(document)
        with pytest.raises(SucreError, match="crosses another"):
            write([with_spans((0, 2), (1, 3))], format)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("story.conllu", None),
        ("story.conll", None),
        ("named.conll", NAMED),
        ("story.semeval", None),
        ("story.jsonl", None),
        ("story.ptb", None),
    ],
)
@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_damaged_files_give_only_our_errors(read, write, sample, name, columns, random):
    text = sample(name)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text))
        new = random.choice(["", "\n\n", "1-2", "[1/2]", *"\t\n ()|-_.#=019²\0\xa0"])
        text = text[:at] + new + text[at + random.choice([0, 1, 1, 5, 40]) :]
    try:
        documents = read(text, [].append, columns=columns, skip_invalid=True)
    except SucreError as error:
        assert "input" in str(error)
        return
    prepare(documents[0], "en")
    for format in ("conllu", "conll2012", "semeval", "jsonlines"):
        written = write(documents, format, [].append)
        native = columns if format == "conll2012" else None
        again = read(written, [].append, format=format, columns=native)
        assert [len(each.words) for each in again] == [len(each.words) for each in documents]
