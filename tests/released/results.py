"""What a user reads from corpora and runs, as JSON, and how two such readings differ.

Ids may change when a corpus is loaded again, so links go by their words' places. Messages may be
reworded, so they are left out.
"""

import json
from math import isclose
from pathlib import Path

import sucre
from tests.released.workspace import FROZEN_FOLDER

TOLERANCE = 1e-4
TRUST = "lightgbm"

LINKS = """
    SELECT d.name, a.begin_word_id - w.first AS a0, a.end_word_id - w.first AS a1,
           b.begin_word_id - w.first AS b0, b.end_word_id - w.first AS b1,
           CASE WHEN l.status THEN 1 ELSE 0 END AS status, l.confidence, b.confidence AS detected
    FROM link l JOIN run r ON r.id = l.run_id
    JOIN markable a ON a.id = l.first_markable_id JOIN markable b ON b.id = l.second_markable_id
    JOIN document d ON d.id = a.document_id
    JOIN (SELECT document_id, min(id) AS first FROM word GROUP BY 1) w ON w.document_id = d.id
    WHERE r.name = '{run}' ORDER BY d.id, 2, 3, 4, 5"""

NAMES = """
    SELECT w.string, w.name_part, w.natural_gender, w.semantic_class
    FROM word w JOIN document d ON d.id = w.document_id JOIN corpus c ON c.id = d.corpus_id
    WHERE c.name = '{corpus}' ORDER BY w.id"""


def _json(frame, orient="values"):
    return json.loads(frame.to_json(orient=orient, double_precision=6))


def decisions(bench, run):
    """The chains, the links and the recorded options of a run."""
    [[kind, model, options]] = _json(
        bench.sql(f"SELECT kind, model, options FROM run WHERE name = '{run}'")
    )
    here = str(Path.cwd())
    found = {
        "model": model and model.replace(here, FROZEN_FOLDER),
        "options": json.loads(options.replace(here, FROZEN_FOLDER)),
        "links": _json(bench.sql(LINKS.format(run=run))),
    }
    if kind == "decoding":
        markables = bench.chains(run=run, singletons=True)
        chains = markables.groupby(["document", "entity"], sort=False)["text"]
        found["chains"] = list(chains.agg(" | ".join))
    return found


def evaluation(bench, run):
    return {
        "score": _json(bench.score(run=run), "index"),
        "head score": _json(bench.score(run=run, match="head", singletons=False), "index"),
        "errors": json.loads(json.dumps(bench.errors(run=run).json)),
    }


def explanation(bench, run):
    """Every reason for one pronoun's candidates."""
    found = bench.explain(run=run, document="story", text="herself", reasons=1000, trust=TRUST)
    return [
        {
            "markable": each["markable"]["text"],
            "confidence": each["confidence"],
            "chosen": each["chosen"],
            "reasons": {r["name"]: [r["value"], r["share"]] for r in each["reasons"]},
        }
        for each in found.json["candidates"]
    ]


def stages(bench, run):
    """The test-bed's figures. Their intervals come from random draws, and are left out."""
    found = bench.testbed(run=run, trust=TRUST)
    return {
        "stages": _json(found["stages"][["conll", "loss"]], "index"),
        "detection": _json(found["detection"], "index"),
        "figures": _json(found["figures"]["value"], "index"),
    }


def feature_values(bench, corpus):
    """A model can ignore a feature, so a wrong value may leave its chains as they were."""
    table = bench.extract("features/en.fdl", corpus=corpus, window=12)
    return {name: _json(table[name]) for name in table.columns[2:]}


def names(bench, corpus):
    return _json(bench.sql(NAMES.format(corpus=corpus)))


def resolution(model):
    result = sucre.resolve(Path("story.txt").read_text(encoding="utf-8"), model=model)
    chains = [[[each.text, each.start, each.end] for each in chain] for chain in result.chains]
    return {"chains": chains, "resolved": result.resolved}


def differences(old, new, path=""):
    """Yields where `new` departs from `old`. It may have more keys, and numbers may be rounded."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from differences(old[key], new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{path} had {len(old)} items, and has {len(new)}"
        for number, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{path}/{number}")
    elif not (old == new or _close(old, new)):
        yield f"{path} was {old!r}, and is {new!r}"


def _close(old, new):
    numbers = isinstance(old, float) and isinstance(new, float)
    return numbers and isclose(old, new, abs_tol=TOLERANCE)
