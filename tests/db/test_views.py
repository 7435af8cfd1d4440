def test_markables_as_text(rows):
    query = "SELECT corpus, document, text, head FROM markable_text ORDER BY markable_id LIMIT 2"
    assert rows(query) == [
        ["dev", "library", "Laura Finch", "Laura"],
        ["dev", "library", "a library", "library"],
    ]


def test_a_discontinuous_markable_leaves_out_its_gap(bench, rows):
    bench.sql(
        "UPDATE markable SET end_word_id = 5 WHERE id = 1;"
        "INSERT INTO markable_part VALUES (1, 1, 2), (1, 5, 5)",
        write=True,
    )
    assert rows("SELECT text FROM markable_text WHERE markable_id = 1") == [["Laura Finch library"]]


def test_links_as_text(rows, gold_run):
    query = "SELECT run, antecedent, anaphor, confidence FROM link_text ORDER BY link_id LIMIT 1"
    assert rows(query) == [["right", "Laura Finch", "She", 1]]


def test_chains_as_text(bench, rows, gold_run):
    chains = bench.chains(corpus="dev").groupby(["document", "entity"])["text"]
    expected = sorted([[" | ".join(texts), len(texts)] for _, texts in chains])
    for which in ("run IS NULL", "run = 'right'"):
        found = rows(f"SELECT markables, size FROM chain_text WHERE size > 1 AND {which}")
        assert sorted(found) == expected
    assert ["Laura Finch | She | Finch", 3] in expected


def test_postgresql_finds_a_markables_words_by_the_index(sucre, postgres_url, corpora):
    sucre.ok("load --corpus c", corpora / "litbank" / "dev", "--db", postgres_url)
    rows = sucre.rows("SELECT count(text) FROM markable_text", "--db", postgres_url)
    assert rows == sucre.rows("SELECT count(*) FROM markable", "--db", postgres_url)
    plan = sucre.ok("sql --write", "EXPLAIN SELECT * FROM markable_text", "--db", postgres_url)
    assert "Seq Scan on word" not in plan.partition("SubPlan")[2] != ""
