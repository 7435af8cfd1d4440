import json
from pathlib import Path

import pytest

from sucre.resources import DEMO_FOLDER


@pytest.fixture
def unlinked(sucre, db, tmp_path, monkeypatch):
    """The run `none` makes no links, so each of the key's anaphors is falsely new."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUCRE_DB", db)
    Path("none.fdl").write_text("promote never 1: false")
    sucre.ok("load --corpus dev --language en", DEMO_FOLDER / "dev.conllu")
    sucre.ok("decode --corpus dev --rules none.fdl --run none")


def test_counts_and_examples(sucre, unlinked):
    query = "SELECT count(*) - count(DISTINCT entity) FROM markable WHERE source = 'gold'"
    anaphors, found = int(sucre.rows(query)[0][0]), json.loads(sucre.ok("errors --run none --json"))
    new = found["counts"].pop("false new")
    assert new["all"] == len(found["examples"]) == anaphors
    assert sum(new["by_form"].values()) == sum(new["by_distance"].values()) == anaphors
    assert not any(row["all"] for row in found["counts"].values())
    first = found["examples"][0]
    assert (first["form"], first["distance"], first["gold"]) == ("pronoun", "1", "Laura Finch")
    assert "Error: false new" in sucre.ok("explain --run none --markable", first["markable_id"])

    text = sucre.ok("errors --run none --form name --examples 1")
    assert "[Hale] made the shelves" in text and text.count("markable ") == 4 + 1
    sucre.ok("report --run none --out report.html")
    assert f"{anaphors} in all" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("errors --run demo --kind 'false news'", "did you mean false new?"),
        ("errors --run demo --form verb", "pronoun, name, noun"),
        ("errors --run demo --examples -1", "negative"),
        ("errors --run dem", "did you mean demo?"),
        ("report --run demo --against dem", "did you mean demo?"),
        ("report --run demo --out nowhere/report.html", "there is no folder"),
        ("report --run demo --gold-corpus demo-de", "did you mean demo-dev?"),
        ("report --run demo --no-testbed --gold-corpus demo-dev", "are for the test-bed"),
    ],
)
def test_refusals_write_nothing(sucre, workspace, line, message):
    assert message in sucre.refusal(line)
    assert not list(workspace.glob("*.html"))
