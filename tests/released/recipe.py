"""The files that are frozen, and the commands that make them. `freeze.py` runs this.

The commands are stored with their results, so changing them here affects only later releases.
"""

import gzip
import json
import re
import shutil
import subprocess
import uuid
from contextlib import chdir, contextmanager
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import psycopg2
import sqlalchemy as sa

from sucre import Workbench
from tests.command_line import CommandLine
from tests.released import interface, results, workspace

sucre = CommandLine()

LANGUAGES = ["ca", "de", "en", "es", "fr", "it", "nl"]
# Common, rare and ambiguous ones from each language's lists, and some that no list has.
NAMES = """
    Aaliyah Adaeze Agnieszka Alex Andrea Anneke Antoine Aoife Arnau Astrid Bartholomew Beatriz Björn
    Camille Carmen Chiara Claude Cormac Daan Dana Dominique Eilidh Elke Émilie Emma Fatima Femke
    Francesco Gerhard Giulia Guadalupe Hannelore Hiroshi Inés Jan Jean Joan Joost Jordi José Jürgen
    Kai Kim Laia Lee Luca Marie Maria Mohammed Montserrat Morgan Nicola Noor Oisín Pablo Pieter
    Rémi Robin Rosario Sasha Simone Sven Taylor Thijs Ulrike Vittoria Wolfgang Xavier Yves Zoë"""
SURNAMES = "Smith Müller García Dubois Rossi Jansen Puig Murphy Hill Zyx"

FILES = {
    "features/atomic.fdl": 'markable capital: matches(mb.string, "^[A-Z]")\n',
    "features/columns.fdl": """include "soon"
longer: m1h.letters - m2h.f10
capitals: m1.capital && m2.capital
likeness: link.likeness
spelling: edit_distance(m1h, m2h) - abs(length(m1h) - length(m2h))
""",
    "features/constraints.fdl": """demolish other_number: m1h.number != m2h.number
certify same_head: m1h.lemma == m2h.lemma && m2h.pos == pos.N
""",
}

# The "rich" corpora are the same texts with WordNet's columns and vectors.
LOADING = [
    "load train.conllu story.conllu --corpus train --language en",
    "load dev.conllu story.conllu --corpus dev --language en",
    "load dev.conllu story.conllu --corpus rich-dev --language en",
    "sql --write 'ALTER TABLE word ADD letters integer; UPDATE word SET letters = length(string)'",
    "store-features features/atomic.fdl --corpus train",
    "store-features features/atomic.fdl --corpus dev",
    """sql --write 'ALTER TABLE link_feature ADD likeness float;
    INSERT INTO link_feature (first_markable_id, second_markable_id, likeness)
    SELECT a.id, b.id, 1.0 / (1 + a.words + b.words) FROM markable a
    JOIN markable b ON a.document_id = b.document_id AND b.id - a.id BETWEEN 1 AND 3'""",
]
ANNOTATING = [
    "load train.conllu story.conllu --corpus rich-train --language en",
    "annotate --corpus rich-train --wordnet --vectors encoder",
    "annotate --corpus rich-dev --wordnet --vectors encoder",
]
SCORES = """
    SELECT first_markable_id, second_markable_id, confidence AS score
    FROM link_text WHERE run = 'en' ORDER BY 1, 2"""

SOON, FEW_TREES = "--features features/soon.fdl", "--param rounds=10"
MODELS = {
    "en": f"--corpus train --features en {FEW_TREES}",
    "detector": f"--corpus train {SOON} --markables detected {FEW_TREES}",
    "vectors": f"--corpus rich-train {SOON} {FEW_TREES}",
    "wordnet": "--corpus rich-train --features en --classifier maxent",
    "columns": "--corpus train --features features/columns.fdl --classifier maxent",
    "estimator": f"--corpus train {SOON} --classifier lightgbm.LGBMClassifier "
    "--param n_estimators=10 --param verbose=-1",
    "tree": f"--corpus train {SOON} --classifier tree",
    "bayes": f"--corpus train {SOON} --classifier bayes",
    "svm": f"--corpus train {SOON} --classifier svm --mode pronoun",
}
RUNS = {
    "en": "decode --corpus dev --model en.sucre --all-links",
    "detector": "decode --corpus dev --model detector.sucre",
    "vectors": "decode --corpus rich-dev --model vectors.sucre",
    "wordnet": "decode --corpus rich-dev --model wordnet.sucre",
    "columns": "decode --corpus dev --model columns.sucre",
    "estimator": f"decode --corpus dev --model estimator.sucre --trust {results.TRUST}",
    "tree": "decode --corpus dev --model tree.sucre",
    "bayes": "decode --corpus dev --model bayes.sucre",
    "svm": "decode --corpus dev --model svm.sucre",
    "rules": "decode --corpus rich-dev --rules features/rules-en.fdl --markables detected "
    "--convention no-possessives",
    "constrained": "decode --corpus dev --model en.sucre --rules features/constraints.fdl "
    "--threshold 0.4 --no-prune --window 8 --admit 'm1h.lemma == m2h.lemma'",
    "scores": "decode --corpus dev --scores scores.csv",
    "links": "links --corpus dev --for train --sampling soon",
}
# The test-bed is slow, so it gets one run of each kind.
MEASURED = ["en", "detector", "rules", "constrained", "scores"]


def write_gzip(path, data):
    path.write_bytes(gzip.compress(data, mtime=0))


def sqlite_bytes(db):
    workspace.execute(db, "VACUUM")  # so that no replaced path stays behind in a free page
    return Path(db).read_bytes()


@contextmanager
def new_postgresql(server):
    name = f"freeze_{uuid.uuid4().hex}"
    connection = psycopg2.connect(server)
    connection.autocommit = True
    connection.cursor().execute(f"CREATE DATABASE {name}")
    try:
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")
        connection.close()


def dump(db):
    """Plain SQL with none of psql's own commands, so that any client can restore it."""
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000", "--encoding=UTF8"]
    sql = subprocess.run(["pg_dump", *options, db], check=True, stdout=subprocess.PIPE).stdout
    return re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", sql)


def make_demo_models(made):
    """Also exports the demo's corpora, wherever the package keeps them."""
    sucre.ok("demo")
    for part in ("train", "dev"):
        sucre.ok(f"export --corpus demo-{part} --out ../{part}.conllu")
    for name, markables in (("ranker", "detected"), ("tree", "gold"), ("maxent", "gold")):
        options = f"--features soon --classifier {name} --markables {markables}"
        sucre.ok(f"train --corpus demo-train {options} --out {name}.sucre")
        sucre.ok(f"decode --corpus demo-dev --model {name}.sucre --run {name}")
        shutil.copy(f"{name}.sucre", made)
    sucre.ok("drop --run demo")
    sucre.ok("drop --corpus demo-train")
    workspace.move_paths("sucre.db", f"{Path.cwd()}/", "")
    write_gzip(made / "database.sqlite.gz", sqlite_bytes("sucre.db"))


def make_inputs(features):
    # Copies, since a later release may improve the shipped feature and rule files.
    Path("features").mkdir()
    for name in ("soon", "universal", "en", "rules-universal", "rules-en"):
        shutil.copy(features / f"{name}.fdl", "features")
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    # The demo has no quoted speech. The story does, and the shipped model labels its entities.
    shutil.copy(Path(__file__).with_name("story.txt"), ".")
    sucre.ok("resolve story.txt --format conllu --out story.conllu")
    surnames, blank = SURNAMES.split(), "\t_" * 6
    sentences = (
        f"1\t{name}\t_\tPROPN{blank}\n2\t{surnames[n % len(surnames)]}\t_\tPROPN{blank}\n\n"
        for n, name in enumerate(NAMES.split())
    )
    Path("names.conllu").write_text("".join(sentences), encoding="utf-8")


def make_encoder():
    """A tiny random BERT. Only its vectors are frozen."""
    import torch
    import transformers

    words = sorted(set(re.findall(r"[a-z]+", Path("story.txt").read_text("utf-8").lower())))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained("encoder")
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained("encoder")


def shrink(model):
    """Round the networks' weights, which then compress to a sixth. No option sets their number."""
    with ZipFile(model) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    for name, data in members.items():
        array = np.load(BytesIO(data)) if name.endswith(".npy") else np.zeros(0)
        if array.dtype == np.float32 and array.ndim == 2 and array.size > 2000:
            step = 2 ** np.floor(np.log2(array.std()))
            np.save(rounded := BytesIO(), np.round(array / step) * step + 0)  # + 0 turns -0 into 0
            members[name] = rounded.getvalue()
            manifest["sha256"][name] = sha256(members[name]).hexdigest()
    members["manifest.json"] = json.dumps(manifest, indent=1)
    with ZipFile(model, "w") as archive:
        for name, data in members.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=9)


def interrupt(line, db):
    """An index that allows a new run only one document makes the database fail at the second."""
    [[last]] = sucre.rows("SELECT max(id) FROM run", "--db", db)
    workspace.execute(
        db, f"CREATE UNIQUE INDEX once ON run_document (run_id) WHERE run_id > {last}"
    )
    sucre.refusal(line, "--db", db)
    workspace.execute(db, "DROP INDEX once")


def fill(db):
    """The first database also trains the models, which the second then shares."""
    for line in (*LOADING, *ANNOTATING):
        sucre.ok(line, "--db", db)
    for name, options in MODELS.items():
        if not Path(f"{name}.sucre").exists():
            sucre.ok(f"train {options} --out {name}.sucre", "--db", db)
            if "--classifier" not in options:
                shrink(f"{name}.sucre")
    sucre.ok("drop --corpus rich-train --db", db)
    for name, line in RUNS.items():
        if name == "scores" and not Path("scores.csv").exists():
            Path("scores.csv").write_text(sucre.ok("sql --csv", SCORES, "--db", db))
        sucre.ok(line, "--run", name, "--db", db)
    sucre.ok("decode --corpus dev --rules rules-en --run shipped-rules --db", db)
    interrupt(f"{RUNS['detector']} --run unfinished", db)


def read_results():
    decodings = [name for name, line in RUNS.items() if line.startswith("decode")]
    with Workbench("names.db") as bench:
        for code in LANGUAGES:
            bench.load("names.conllu", corpus=code, language=code)
        names = {code: results.names(bench, code) for code in LANGUAGES}
    libraries = "en_core_web_sm faker lightgbm numpy scikit-learn skops spacy"
    with Workbench() as bench:
        return {
            "versions": {name: version(name) for name in libraries.split()},
            "loading": LOADING,
            "commands": RUNS,
            "decisions": {run: results.decisions(bench, run) for run in [*RUNS, "shipped-rules"]},
            "evaluation": {run: results.evaluation(bench, run) for run in decodings},
            "explanation": {run: results.explanation(bench, run) for run in decodings},
            "shipped rules": {
                "links": results.decisions(bench, "shipped-rules")["links"],
                "explanation": results.explanation(bench, "shipped-rules"),
            },
            "stages": {run: results.stages(bench, run) for run in MEASURED},
            "feature_values": {c: results.feature_values(bench, c) for c in ("dev", "rich-dev")},
            "names": names,
            "resolution": {m: results.resolution(m) for m in ("en.sucre", "detector.sucre")},
        }


def make_workspace(made, server):
    frozen = made / "workspace"
    shutil.copytree("features", frozen / "features")
    fill("sucre.db")
    write_gzip(made / "results.json.gz", json.dumps(read_results()).encode())
    workspace.move_paths("sucre.db", Path.cwd(), workspace.FROZEN_FOLDER)
    write_gzip(frozen / "database.sqlite.gz", sqlite_bytes("sucre.db"))
    with new_postgresql(server) as db:
        fill(db)
        workspace.move_paths(db, Path.cwd(), workspace.FROZEN_FOLDER)
        write_gzip(frozen / "postgresql.sql.gz", dump(db))
    for path in (*Path().glob("*.sucre"), "story.txt"):
        shutil.copy(path, frozen)
    for path in (*Path().glob("*.conllu"), Path("scores.csv")):
        write_gzip(frozen / f"{path}.gz", path.read_bytes())


def make_interface(made):
    described = {}
    for name, describe in interface.PARTS.items():
        with subfolder(f"describe-{name}"):
            workspace.unpack(made)
            workspace.restore("sucre.db")
            described[name] = describe()
    (made / "interface.json").write_text(interface.as_text(described) + "\n", encoding="utf-8")


def subfolder(name):
    Path(name).mkdir()
    return chdir(name)


def make(made, features, server):
    """Write every frozen file into the new folder `made`, working in the current folder."""
    made.mkdir()
    with subfolder("demo"):
        make_demo_models(made)
    make_inputs(features)
    make_encoder()
    make_workspace(made, server)
    make_interface(made)
