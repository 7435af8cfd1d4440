"""Ancestors, clauses, shared arguments and c-command, on sound trees and on damaged ones."""

import sqlalchemy as sa
from hypothesis import given, settings

from sucre.db import schema
from sucre.db.fetch import Fetcher
from sucre.fdl.tree import MAX_ANCESTORS
from tests.fdl.engines import Engines
from tests.fdl.expected import C_COMMAND, PREDICATES
from tests.fdl.sentences import parsed
from tests.fdl.story import story
from tests.fdl.strategies import tangled_documents

OF_WORDS = ["w.subject", "w.object", "w.arguments", "w.clause", "w.ancestors", "w.subtree"]


def agreed(engines, level, expressions):
    program = engines.compile("\n".join(f"{level} a{i}: {e}" for i, e in enumerate(expressions)))
    rows = engines.numpy(program, level)
    assert engines.sql(program, level) == rows
    return rows


def test_predicates(connection):
    engines = Engines(connection, [parsed(*PREDICATES)])
    rows = agreed(engines, "word", ["w.stcnum", "w", *OF_WORDS[:4]])
    found = {(number, word): tuple(values) for number, word, *values in rows}
    for number, expected in enumerate(PREDICATES.values(), 1):
        assert {word: found[number, word] for word in expected} == expected


def test_c_command(connection):
    engines = Engines(connection, [parsed(*C_COMMAND)])
    program = engines.compile("let below(a) = d.all[c_commands(a, w)]\nword x: w\nword y: below(w)")
    rows = engines.numpy(program, "word")
    assert engines.sql(program, "word") == rows
    sentences = engines.documents[0].words["sentence"]
    found = {(n, a): (below or "").split() for n, (a, below) in zip(sentences, rows, strict=True)}
    for number, expected in enumerate(C_COMMAND.values()):
        assert {(a, b): b in found[number, a] for a, b in expected} == expected


def test_a_cycle_is_followed_once(connection):
    engines = Engines(connection, [parsed("a/X/2/conj b/X/3/conj c/X/2/xcomp e/X/4/dep")])
    assert agreed(engines, "word", ["w.ancestors", "w.subtree", "w.subject"]) == [
        *[("b c", "a", None), ("c", "a b c", None), ("b", "a b c", None), (None, "e", None)]
    ]


def test_ancestors_have_a_limit(connection):
    chain = " ".join(f"a/X/{word}/dep" for word in range(MAX_ANCESTORS + 3))
    counts = ["count(w.ancestors)", "count(w.subtree)"]
    rows = agreed(Engines(connection, [parsed(chain)]), "word", counts)
    assert (rows[0], rows[-1]) == ((0, MAX_ANCESTORS + 1), (MAX_ANCESTORS, 1))


def test_without_syntax(connection):
    document = story()
    document.words["governor"][:], document.words["deprel"][:] = -1, None
    tests = ["dominates(w, w.next)", "c_commands(w, w.next)"]
    rows = agreed(Engines(connection, [document]), "word", OF_WORDS + tests)
    assert rows[0] == (None, None, None, None, None, "Émile", False, None)


def test_the_back_ends_agree_on_damaged_trees(connection):
    tests = ["c_commands(w, w.next.next)", "c_commands(w, w.previous)", "dominates(w, w.next)"]

    @settings(max_examples=15)
    @given(tangled_documents())
    def check(document):
        with connection.begin_nested() as transaction:
            assert agreed(Engines(connection, [document]), "word", OF_WORDS + tests)
            transaction.rollback()

    check()


def test_markables_whose_ids_are_not_in_text_order(engines):
    table, (document,) = schema.markable, engines.documents
    first, word = int(document.markables["id"][0]), int(document.words["id"][13])
    ends = dict.fromkeys(("begin_word_id", "end_word_id", "head_word_id"), word)
    engines.connection.execute(sa.update(table).where(table.c.id == first).values(ends))
    added = {**ends, "document_id": document.features["id"], "begin_word_id": word - 1}
    engines.connection.execute(sa.insert(table).values({**added, "id": 1000}))
    engines.connection.execute(sa.insert(table).values({**added, "id": 1001, "source": "run"}))
    engines.documents = [Fetcher(engines.connection).document(document.features["id"])]
    reach = [
        "m.previous.all",
        "m.markables.head",
        "m.sentence.markables.head",
        "mh.markable.mrknum",
    ]
    reach.append("markables_between(first(d.markables), m).head")
    assert agreed(engines, "markable", reach)[3:6] == [
        ("old dog", "Smith fed", "fed Smith fed dog", 6, "dog dog"),
        ("Smith fed", None, "fed Smith fed dog", 5, "dog dog fed"),
        ("Smith", None, "fed Smith fed dog", 6, "dog dog fed Smith"),
    ]
