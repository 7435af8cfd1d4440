"""Quotes, %, ; and a leading = stay text on the whole way through."""

import csv
from pathlib import Path

WORDS = ["=1+1", "O'Hara", '"100%"', "%s%(x)s", "x');DROP--", ":name", "\\N", "@SUM(A1)"]
NAME = "='a\";%s \\ :b"


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def in_csv(text):
    return f"'{text}" if text[0] in "=@" else text


def test_words_names_and_constants(sucre, db):
    sentences = (f"1\t{word}\t_\tNOUN\t_\t_\t0\troot\t_\tEntity=(e1)\n\n" for word in WORDS)
    Path("odd.conllu").write_text(f"# newdoc id = {NAME}\n{''.join(sentences)}")
    listed = f"m2h.string in [{', '.join(map(quoted, WORDS[1:]))}]"
    Path("odd.fdl").write_text(f"word_1: m1h.string\nknown: {listed}\nfixed: {quoted(NAME)}\n")
    where = "--corpus", NAME, "--db", db
    sucre.ok("load odd.conllu", *where)
    sucre.ok("links --for decode --window 1 --run", NAME, *where)
    assert sucre.rows(
        "SELECT run, document, antecedent FROM link_text ORDER BY link_id", "--db", db
    ) == [(in_csv(NAME), in_csv(NAME), in_csv(word)) for word in WORDS[:-1]]
    for engine in ("numpy", "sql"):
        sucre.ok(f"extract odd.fdl --window 1 --engine {engine} --out odd.csv", *where)
        rows = [row[3:] for row in csv.reader(Path("odd.csv").read_text().splitlines()[1:])]
        assert rows == [[in_csv(word), "1", in_csv(NAME)] for word in WORDS[:-1]]
    shown = sucre.ok("extract odd.fdl --window 1 --show-sql", *where)
    assert [list(row[3:]) for row in sucre.rows(shown, "--db", db)] == rows
    assert all(f"\t{word}\t" in sucre.ok("export", *where) for word in WORDS)
    sucre.ok("drop", *where)
    assert sucre.rows("SELECT count(*) FROM word", "--db", db) == [("0",)]
