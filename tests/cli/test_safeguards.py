"""What the command line must not destroy, drop in silence, or send to a terminal."""

import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from sucre import SucreError, Workbench

WRITERS = [
    "export --corpus demo-dev",
    "extract soon --corpus demo-dev --format csv",
    "train --corpus demo-train",
    "report --run demo",
]
RED = "\x1b[31m"


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("out", ["sucre.db", "sucre.db-wal", "symbolic", "hard", "other.db"])
def test_no_output_replaces_a_database(command, out, sucre, workspace):
    Path("symbolic").symlink_to("sucre.db")
    os.link("sucre.db", "hard")
    shutil.copy("sucre.db", "other.db")
    before = files()
    assert "would destroy a database" in sucre.refusal(command, "--out", out)
    assert files() == before


@pytest.mark.parametrize("old", ["", "x", "Not a database.\n" * 99])
def test_any_other_file_is_replaced(old, sucre, workspace):
    Path("out.db").write_text(old)
    sucre.ok("export --corpus demo-dev --out out.db")
    assert Path("out.db").read_text() == sucre.ok("export --corpus demo-dev")


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("--corpus nothing --corpus demo-dev", "--corpus is given 2 times"),
        ("--corpus demo-dev --db a --db=b --db sucre.db", "--db is given 3 times"),
        ("--corpus demo-dev --singletons --no-singletons", "--singletons/--no-singletons is"),
    ],
)
def test_a_dropped_option_is_named(options, warning, sucre, workspace):
    code, out, err = sucre(f"chains {options}")
    assert (code, out) == (0, sucre.ok("chains --corpus demo-dev")) and warning in err


def test_only_what_is_dropped_is_named(sucre, workspace):
    train = "train --corpus demo-train --features soon --classifier tree --out m"
    err = sucre(f"{train} --param max_depth=2 --param random_state=1 --param max_depth=3").err
    assert err.count("only the last") == 1 and "--param max_depth is repeated" in err
    assert sucre("score --run demo --json --json").err == ""
    assert sucre("score --run demo --language de").err == "--language has no effect on a run.\n"


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    def write(word="Ann", head="0", misc="Entity=(e1)", name="d"):
        row = ["1", word, "_", "PROPN", "_", "_", head, "root", "_", misc]
        Path("in.conllu").write_text(f"# newdoc id = {name}\n" + "\t".join(row) + "\n")
        return "in.conllu"

    monkeypatch.chdir(tmp_path)
    return write


def test_messages_spell_out_escape_codes(sucre, corpus, caplog):
    errs = [
        sucre.refusal("load --corpus c", corpus(head=RED)),
        sucre.refusal("load --corpus c", f"absent{RED}.conllu"),
        sucre("load --corpus c --skip-invalid", corpus(misc=f"Entity=(e{RED}", name=RED)).err,
        sucre.refusal("chains --corpus c --document other"),
    ]
    with Workbench() as bench, pytest.raises(SucreError) as caught:
        bench.load("in.conllu", corpus="d", skip_invalid=True)
        bench.chains(corpus="d", document="other")
    for message in (*errs, str(caught.value), caplog.text):
        assert "\\x1b" in message and "\x1b" not in message


def test_a_terminal_gets_no_escape_code_but_a_pipe_gets_the_text(sucre, corpus):
    sucre.ok("load --corpus c", corpus(word=f"{RED}Ann"))
    assert f"{RED}Ann" in sucre.ok("export --corpus c")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "sucre", "export", "--corpus", "c"]
    subprocess.run(command, stdout=terminal, stderr=subprocess.DEVNULL, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as stream:
        while block := stream.read(4096):
            shown += block
    assert rb"\x1b[31mAnn" in shown and b"\x1b" not in shown


@pytest.mark.parametrize(
    ("changes", "notes"),
    [
        ({}, []),
        ({"misc": "_"}, ["No markables were found"]),
        ({"word": "_"}, ["Every word is '_'"]),
        ({"word": "[WORD]", "misc": "_"}, ["Every word is '[WORD]'", "No markables were found"]),
    ],
)
def test_a_load_says_what_it_did_not_find(changes, notes, sucre, corpus):
    code, _, err = sucre("load --corpus c", corpus(**changes))
    assert code == 0 and len(err.splitlines()) == len(notes) and all(n in err for n in notes)


def test_a_replaced_corpus_names_the_runs_that_went_with_it(sucre, workspace):
    sucre.ok("export --corpus demo-dev --out dev.conllu")
    assert "went with it: demo." in sucre("load dev.conllu --corpus demo-dev --replace").err


@pytest.mark.parametrize(
    "failing", ["decode --rules rules-universal --markables detected", "links --for train"]
)
def test_a_replacement_that_fails_leaves_the_old_run(failing, sucre, workspace):
    sucre.ok("sql --write", "DELETE FROM word WHERE id = 700")
    before = sucre.ok("runs"), sucre.links("demo")
    assert "not consecutive" in sucre.refusal(f"{failing} --corpus demo-train --run demo --replace")
    assert (sucre.ok("runs"), sucre.links("demo")) == before


@pytest.mark.parametrize(
    ("feature", "code", "verdict"),
    [
        ("m1h.deprel == deprel.nsubj", 0, "is correct."),
        ("m1h.deprel == deprel.sb", 0, "compiles, with warnings."),
        ("m1h.deprel == deprel.nsubjj", 1, "has 1 mistake."),
        ("m1h.f0 == m2h.f1", 1, "has 1 mistake."),
    ],
)
def test_check_calls_only_a_sound_file_correct(feature, code, verdict, sucre, workspace):
    Path("f.fdl").write_text(f"f: {feature}\n")
    outcome = sucre("check f.fdl")
    assert outcome.code == code and outcome.err.endswith(f"f.fdl {verdict}\n")
    linking = sucre("links --corpus demo-dev --for decode --run l --admit", feature)
    assert linking.code == 0
    assert ("^^" in outcome.err) == ("^^" in linking.err) == (verdict != "is correct.")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--out a.jsonl", "a.jsonl is written as conllu; for jsonlines, give --format jsonlines."),
        ("--out a.jsonl --format jsonlines", None),
        ("--out a.key", None),
    ],
)
def test_export_notes_the_suffix_of_another_format(options, advice, sucre, workspace):
    outcome = sucre(f"export --corpus demo-dev {options}")
    notes = [line for line in outcome.err.splitlines() if "is written as" in line]
    assert (outcome.code, notes) == (0, [advice] if advice else [])
