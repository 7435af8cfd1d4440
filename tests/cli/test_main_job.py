import subprocess
import sys
from pathlib import Path

from sucre.resources import DEMO_FOLDER


def main_job(sucre, db):
    printed = [
        sucre.ok(*command, "--db", db)
        for command in [
            ("load --corpus train --language en", DEMO_FOLDER / "train.conllu"),
            ("load --corpus dev --language en", DEMO_FOLDER / "dev.conllu"),
            ("train --corpus train --out en.sucre",),
            ("decode --corpus dev --model en.sucre --run first",),
            ("score --run first",),
            ("export --corpus dev --run first --format conllu --out dev.conllu",),
        ]
    ]
    files = [Path(name).read_bytes() for name in ("en.sucre", "dev.conllu")]
    return printed, files, sucre.links("first", "--db", db)


def test_sqlite_and_postgresql_agree(sucre, postgres_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main_job(sucre, "sucre.db") == main_job(sucre, postgres_url)


def test_an_exported_run_scores_as_the_run_does(sucre, workspace):
    sucre.ok("export --corpus demo-dev --run demo --out response.conllu")
    from_files = sucre.ok("score --json", DEMO_FOLDER / "dev.conllu", "response.conllu")
    assert from_files == sucre.ok("score --json --run demo")


def test_help_imports_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "sucre", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "decode" in result.stdout and "typer" in imported
    assert not imported & {"numpy", "pandas", "sqlalchemy", "sklearn", "lightgbm", "lark"}
