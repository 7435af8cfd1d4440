import subprocess
import sys

import pytest

from sucre import SucreError

CHANGES = [
    "UPDATE word SET string = 'x'",
    "DELETE FROM corpus RETURNING id",
    "WITH one AS (SELECT 1) DELETE FROM corpus",
    "WITH gone AS (DELETE FROM corpus RETURNING id) SELECT * FROM gone",
    "DROP VIEW chain_text",
    "CREATE TABLE extra (x integer)",
    "CREATE TEMPORARY TABLE extra (x integer)",
    "SELECT 1 AS x INTO extra",
    "SELECT 1; DELETE FROM corpus",
    "COMMIT",
    "COMMIT; DELETE FROM corpus",
    "SELECT $$'$$; COMMIT; DELETE FROM corpus; COMMIT; --'",
    "PRAGMA user_version = 7",
    "PRAGMA journal_mode = DELETE",
    "ATTACH '{other}' AS other",
    "VACUUM INTO '{other}'",
]


def test_nothing_changes_without_write(bench, rows, tmp_path):
    before = rows("SELECT id, string FROM word ORDER BY id")
    for statement in CHANGES:
        with pytest.raises(SucreError):
            bench.sql(statement.format(other=tmp_path / "other.db"))
    assert rows("SELECT id, string FROM word ORDER BY id") == before
    assert not (tmp_path / "other.db").exists()
    with pytest.raises(SucreError, match="extra"):
        bench.sql("SELECT * FROM extra")
    with pytest.raises(SucreError, match="pass --write"):
        bench.sql(CHANGES[0])


def test_literals_and_comments_are_left_alone(bench):
    for write in (False, True):
        for text in ("100%", "%s %(x)s", ":name", "a; b", "?", "-- no", "it's; $$", "\\", "é;語"):
            statement = "SELECT '{}' AS x".format(text.replace("'", "''"))
            for ending in ("", ";", " -- a; b", "; -- done", ";\n/* a; b */\n"):
                assert bench.sql(statement + ending, write=write)["x"].tolist() == [text]


def test_several_changes_are_all_or_nothing(bench, rows):
    change = "UPDATE word SET lemma = 'a;%' WHERE string LIKE 'Laur%';"
    with pytest.raises(SucreError, match="nowhere"):
        bench.sql(f"{change} DELETE FROM nowhere", write=True)
    assert rows("SELECT lemma FROM word WHERE id = 1") == [["Laura"]]
    result = bench.sql(f"{change} SELECT lemma FROM word WHERE id = 1", write=True)
    assert result["lemma"].tolist() == ["a;%"]


def test_queries_of_other_shapes(bench, rows):
    assert rows("SELECT edit_distance('café', 'cafes')") == [[2]]
    assert rows("VALUES (1, 2)") == [[1, 2]]
    assert rows("EXPLAIN SELECT * FROM word")
    assert list(bench.sql("SELECT id, name FROM corpus WHERE id < 0")) == ["id", "name"]


def test_mistakes_get_one_line(bench):
    with pytest.raises(SucreError, match=r"^database [^\n]*: [^\n]*strng[^\n]*$") as caught:
        bench.sql("SELECT strng FROM word")
    assert "PL/pgSQL" not in str(caught.value)
    with pytest.raises(SucreError, match="no SQL statement"):
        bench.sql(" ; -- nothing")


def test_csv_keeps_formulas_as_text(db):
    statement = "SELECT '=1+1' AS a, -5 AS b, '-5' AS c, 1 = 1 AS d, NULL AS e, 'x,y' AS f"
    command = [sys.executable, "-m", "sucre", "sql", statement, "--csv", "--db", db]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == 'a,b,c,d,e,f\n\'=1+1,-5,-5,1,,"x,y"\n'
