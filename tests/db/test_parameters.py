import re

import numpy as np
import pandas as pd
import pytest

from sucre import SucreError, Workbench
from tests.db.test_query import CHANGES

TEXTS = ["it's", '"', "100%", "%s %(x)s", "\\", "\\'; --", "a; b", ":x ?", "$$", "/*", "é語", ""]


def values(bench, statement, params, **options):
    return bench.sql(statement, params, **options).to_numpy().tolist()


@pytest.mark.parametrize("write", [False, True])
def test_values_stay_values(bench, write):
    for text in TEXTS:
        for statement, params in (("SELECT :x, :x", {"x": text}), ("SELECT ?, ?", [text] * 2)):
            assert values(bench, statement, params, write=write) == [[text, text]]
    assert values(bench, "SELECT 5-:n, :f / 2", {"n": -1, "f": 1.0}, write=write) == [[6, 0.5]]
    assert bytes(values(bench, "SELECT ?", [b"\0'\xff"], write=write)[0][0]) == b"\0'\xff"


def test_quotes_and_comments_are_left_alone(bench):
    statement = """SELECT 'it''s :y ? 5%' AS ":y ?%", -- it's :y ?
                   7 % 4 /* it's :y ? */, {}"""
    for mark, params in ((":x", {"x": 1}), ("?", (1,))):
        result = bench.sql(statement.format(mark), params)
        assert result.to_numpy().tolist() == [["it's :y ? 5%", 3, 1]]
        assert result.columns[0] == ":y ?%"


def test_sqlites_own_quotes():
    with Workbench(":memory:") as bench:
        assert list(bench.sql("SELECT :x AS [:y], :x AS `?`", {"x": 1})) == [":y", "?"]


def test_postgresqls_own_syntax(postgres_url):
    statement = r"""SELECT :x::text, 2::text, $$:y '$$, $a$ $$ :y $a$, E'\' :y', /* /* */ :y */
                    (ARRAY[1, 2])[1:n], '{"a": 1}'::jsonb ? :key FROM (SELECT 1 AS n) one"""
    with Workbench(postgres_url) as bench:
        assert values(bench, statement, {"x": -1, "key": "a"}) == [
            ["-1", "2", ":y '", " $$ :y ", "' :y", [1], True]
        ]


def test_values_from_frames(bench):
    words = bench.sql("SELECT id, string FROM word ORDER BY id LIMIT 2")
    query = "SELECT string FROM word WHERE id = ? AND string = ?"
    for params in (
        [words["id"][0], np.str_("Laura")],
        [np.float32(1), "Laura"],
        words.iloc[0],
        next(words.itertuples(index=False)),
    ):
        assert values(bench, query, params) == [["Laura"]]
    assert values(bench, "SELECT 1 WHERE ? AND NOT ?", np.array([True, False])) == [[1]]
    for missing in (None, np.nan, pd.NA, pd.NaT):
        assert values(bench, "SELECT 1 WHERE ? IS NULL", [missing]) == [[1]]


@pytest.mark.parametrize("condition", ["IN :ids", "in ( :ids )", "IN:ids"])
def test_a_list_after_in(bench, condition):
    query = "SELECT id FROM word WHERE id < 4 AND id {} ORDER BY id"
    for ids in ([1, 3], (1, 3), {1, 3}, np.array([1, 3]), pd.Series([1, 3]), range(1, 4, 2)):
        assert values(bench, query.format(condition), {"ids": ids}) == [[1], [3]]
        assert values(bench, query.format(f"NOT {condition}"), {"ids": ids}) == [[2]]
    assert values(bench, query.format(condition), {"ids": 2}) == [[2]]
    assert values(bench, query.format(condition), {"ids": []}) == []
    assert values(bench, query.format(f"NOT {condition}"), {"ids": []}) == [[1], [2], [3]]
    assert values(bench, query.format("IN (?, ?) AND id IN ?"), [1, 2, [2, 3]]) == [[2]]


def test_mistakes_are_named(bench):
    for statement, params, message in (
        ("SELECT :x", None, ":x has no value"),
        ("SELECT :x", {}, ":x has no value"),
        ("SELECT ?", [], "? has no value"),
        ("SELECT 1 WHERE 1 IN :x", None, ":x has no value"),
        ("SELECT 1 WHERE 1 = ?", None, "? has no value"),
        ("SELECT :lemma", {"lema": 1}, ":lemma has no value; did you mean :lema?"),
        ("SELECT :x", {":x": 1}, "without its colon"),
        ("SELECT :x, ':y'", {"x": 1, "y": 2}, "a value is given for :y"),
        ("SELECT ?, ?", [1], "has 2 ? outside quotes and comments, but 1 value is"),
        ("SELECT %s", [1], "has 0 ?"),
        ("SELECT ?1", [1], "?1 is not supported"),
        ("SELECT :x", [1], ":x needs a value by name"),
        ("SELECT ?", {"x": 1}, "write :name in place of ?"),
        ("SELECT ?", "a", "not str"),
        ("SELECT ?", 1, "not int"),
        ("SELECT ?", {1}, "not set"),
        ("SELECT ?", [[1]], "? number 1 is a list"),
        ("SELECT 1 IN ?", [[[1]]], "type list"),
        ("SELECT 1 IN ?", [pd.DataFrame({"id": [1]})], "type DataFrame"),
        ("SELECT :x", {"x": {}}, ":x cannot take a value of type dict"),
        ("SELECT ?", [np.timedelta64(1, "ns")], "type timedelta64"),
        ("SELECT ?", [2**63], "64-bit"),
        ("SELECT ?", ["a\0"], "NUL"),
        ("SELECT ?", ["\udcff"], "Unicode"),
    ):
        with pytest.raises(SucreError, match=re.escape(message)):
            bench.sql(statement, params)


def test_nothing_changes_without_write(bench, rows, tmp_path):
    before = rows("SELECT id, string FROM word ORDER BY id")
    with pytest.raises(SucreError, match="pass --write"):
        bench.sql("UPDATE word SET string = ?", ["x"])
    for change in CHANGES:
        with pytest.raises(SucreError):
            bench.sql(f"SELECT ?; {change}".format(other=tmp_path / "other.db"), [1])
    text = "'); COMMIT; DELETE FROM corpus; COMMIT; --"
    assert values(bench, "SELECT ?", [text]) == [[text]]
    assert rows("SELECT id, string FROM word ORDER BY id") == before


def test_several_statements_share_the_values(bench, rows):
    script = (
        "UPDATE word SET lemma = {} WHERE id = {}; SELECT 1; SELECT lemma FROM word WHERE id = {}"
    )
    named = script.format(":lemma", ":id", ":id")
    assert values(bench, named, {"lemma": "a;", "id": 1}, write=True) == [["a;"]]
    assert values(bench, script.format(*"???"), ["b", 2, 1], write=True) == [["a;"]]
    with pytest.raises(SucreError, match=r"\? number 3"):
        bench.sql(script.format(*"???"), ["c", 2, object()], write=True)
    assert rows("SELECT lemma FROM word WHERE id = 2") == [["b"]]


def test_the_command_lines_values_meet_text_and_numbers(bench, sucre, db):
    def found(query, value):
        return sucre.rows(query, "--param", f"x={value}", "--db", db)

    lemmas = ["007", "7", "7.0", "1.50", "1.5", "1e3", "true", "a=b", "", "-0", "-0.0", "9" * 20]
    for number, lemma in enumerate(lemmas, 1):
        change = "sql --write 'UPDATE word SET lemma = :lemma WHERE id = :id'"
        sucre.ok(change, f"--param=lemma={lemma}", f"--param=id={number}", "--db", db)
    for number, lemma in enumerate(lemmas, 1):
        for condition in ("lemma = :x", "lower(lemma) = CAST(:x AS TEXT)"):
            assert found(f"SELECT id FROM word WHERE {condition}", lemma) == [(str(number),)]
    assert found("SELECT id FROM word WHERE id = :x", "007") == [("7",)]
    assert found("SELECT id FROM word ORDER BY id LIMIT :x", 1) == [("1",)]
    assert found("SELECT max(id) FROM word WHERE id < 11 HAVING count(*) > :x", 9) == [("10",)]
    assert found("SELECT max(id) FROM word WHERE id < 3 HAVING avg(id) > :x", 1.25) == [("2",)]
    assert found("SELECT id FROM word WHERE id = 1 AND empty = :x", 0) == [("1",)]
    assert "takes NAME=VALUE" in sucre.refusal("sql 'SELECT :x' --param x --db", db)


def test_a_number_that_sqlite_gets_as_text_is_noted(sucre, workspace):
    query = "SELECT count(*) FROM word HAVING avg(id) > {}"
    assert "CAST(:x AS float)" in sucre("sql --param x=0.50", query.format(":x")).err
    for mark, value in ((":x", "0.5"), ("CAST(:x AS float)", "0.50")):
        code, out, err = sucre(f"sql --csv --param x={value}", query.format(mark))
        assert (code, len(out.splitlines()), err) == (0, 2, "")
    assert not sucre("sql --param x=007 'SELECT id FROM word WHERE lemma <> :x'").err
