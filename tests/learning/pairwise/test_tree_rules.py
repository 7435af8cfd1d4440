import csv
import json
from pathlib import Path

FEATURES = """
distance: m2h.stcnum - m1h.stcnum
same_head: m1h.lemma == m2h.lemma
kind: m2h.type
same_gender: m1h.gender == m2h.gender
"""


def holds(test, values):
    """Reads a test as a user would."""
    for name, value in values.items():
        if test in (f"missing({name})", f"!missing({name})"):
            return (value == "") != test.startswith("!")
        if test in (name, f"!{name}"):
            return value.lower() in (("false", "0") if test.startswith("!") else ("true", "1"))
    name, operator, operand = test.split(" ", 2)
    if operator == "in":
        return f'"{values[name]}"' in operand or "(rare values)" in operand
    return (float(values[name]) <= float(operand)) == (operator == "<=")


def test_a_trees_rules_are_true_of_the_links_that_follow_them(sucre, workspace):
    Path("own.fdl").write_text(FEATURES)
    sucre.ok("train --corpus demo-train --features own.fdl --classifier tree --out tree.sucre")
    sucre.ok("extract own.fdl --corpus demo-dev --out links.csv")
    rows = csv.DictReader(Path("links.csv").read_text().splitlines())
    links = {(int(r["first_markable_id"]), int(r["second_markable_id"])): r for r in rows}
    rules = json.loads(sucre.ok("explain --model tree.sucre --depth 99 --json"))["rules"]
    leaves, tests = {rule["confidence"] for rule in rules if rule["leaf"]}, set()
    for anaphor in sorted({second for _, second in links})[8:20]:
        line = f"explain --corpus demo-dev --model tree.sucre --json --markable {anaphor}"
        for candidate in json.loads(sucre.ok(line))["candidates"][:3]:
            values = links[candidate["markable"]["id"], anaphor]
            assert all(holds(test, values) for test in candidate["path"])
            assert candidate["confidence"] in leaves
            tests.update(candidate["path"])
    for name in ("distance <=", "same_head", "kind in", "same_gender"):
        assert any(name in test for test in tests)

    top = sucre.ok("explain --model tree.sucre --depth 1").splitlines()[-2:]
    assert [line.split(":")[0].strip() for line in top] == [
        r["test"] for r in rules if not r["depth"]
    ]
