"""Entity terms, against their definition."""

from hypothesis import given
from hypothesis import strategies as st

from sucre.corpus.table import integers
from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Entities, Evaluator
from tests.fdl.engines import all_links
from tests.fdl.story import story

PROGRAM = """
count(e1)
count(e2)
e1h
e2b.lemma
last(e1).mrknum
m2h.lemma in e1h.lemma
seqmatch(e1h.lemma, e2h.lemma)
count(e1[mh.pos == m2h.pos])
count(e2[m.words > 1])
"""
labels = st.lists(st.integers(0, 5), min_size=6, max_size=6).map(integers)


def by_definition(document, earlier, later, first, second):
    """e1 is the antecedent's entity before the anaphor; e2 is the anaphor's, from itself on."""
    e1 = [m for m in range(second) if earlier[m] == earlier[first]]
    e2 = [m for m in range(second, len(later)) if later[m] == later[second]]
    markables = document.markables

    def read(rows, column, word="head"):
        return [document.words[column][markables[word][m]] for m in rows]

    return (
        len(e1),
        len(e2),
        " ".join(read(e1, "string")),
        " ".join(read(e2, "lemma", "begin")),
        e1[-1] + 1,
        read([second], "lemma")[0] in read(e1, "lemma"),
        len(set(read(e1, "lemma")) & set(read(e2, "lemma"))),
        read(e1, "pos").count(read([second], "pos")[0]),
        sum(markables["words"][m] > 1 for m in e2),
    )


@given(st.lists(st.tuples(labels, labels), min_size=1, max_size=3))
def test_one_frame_follows_the_entities_as_they_change(states):
    document, features = story(), compile_text(PROGRAM).at("link")
    evaluator, links = Evaluator(document), all_links(document)
    frame = evaluator.links(*links)
    for state in states:
        frame = frame.given(Entities(*state))
        found = list(zip(*(frame.python(feature.tree) for feature in features), strict=True))
        assert found == [
            by_definition(document, *state, *ends) for ends in zip(*links, strict=True)
        ]


@given(labels, labels)
def test_corefer_compares_the_shortest_markables_that_two_words_head(earlier, later):
    document = story()
    markables, links = document.markables, all_links(document)
    heads, lengths = markables["head"], markables["end"] - markables["begin"]

    def corefer(*words):
        headed = [[m for m in range(len(markables)) if heads[m] == word] for word in words]
        if not all(headed):
            return None
        ours, theirs = (earlier[min(rows, key=lambda m: lengths[m])] for rows in headed)
        return ours == theirs

    frame = Evaluator(document).links(*links, Entities(earlier, later))
    for source, (one, other) in (
        ("corefer(m1h, m2h)", (heads, heads)),
        ("corefer(m1b, m2e)", (markables["begin"], markables["end"])),
        ("corefer(m1h, first(m2a[false]))", (heads, [None] * len(heads))),
    ):
        [feature] = compile_text(source).at("link")
        expected = [corefer(one[a], other[b]) for a, b in zip(*links, strict=True)]
        assert frame.python(feature.tree).tolist() == expected
