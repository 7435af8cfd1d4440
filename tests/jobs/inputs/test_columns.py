"""What a feature file reads, against what the corpus, its detected markables or a text has."""

from pathlib import Path

import pytest

import sucre as package
from sucre.corpus.errors import SucreError
from sucre.jobs.inputs import training
from sucre.resolver.model import read_model

FILES = {
    "atomic": 'markable capital: matches(mb.string, "^[A-Z]")\nword letters: length(w)',
    "capital": 'include "soon"\ncapitals: m1.capital && m2.capital',
    "letters": 'include "soon"\nm1h.letters',
    "likeness": 'include "soon"\nlink.likeness',
    "detect": "markable starts: m.capital",
    "rules": "certify capitals: m1.capital && m2.capital",
    "defined": 'include "atomic"\ninclude "rules"',
    "key": "certify same: m1.attributes == m2.attributes",
    "typo": 'word x: w.deprel == "objj"\nx: m1h.x\ny: m1.words\npromote x: x',
}
DEV, TRAIN = "decode --corpus demo-dev --run new", "train --corpus demo-train --out m.sucre"
DETECTED = "--markables detected"


@pytest.fixture(autouse=True)
def columns(sucre, workspace):
    for name, text in FILES.items():
        Path(f"{name}.fdl").write_text(text)
    for corpus in ("demo-train", "demo-dev"):
        sucre.ok("store-features atomic.fdl --corpus", corpus)
    sucre.ok("sql --write", "ALTER TABLE link_feature ADD likeness REAL")


@pytest.mark.parametrize(
    ("command", "column"),
    [
        (f"{DEV} --rules rules.fdl", "markable.capital"),
        (f"{DEV} --rules key.fdl", "markable.attributes"),
        (f"{DEV} --rules rules-en --admit 'link.likeness > 0'", "link.likeness"),
        (f"{DEV} --model demo.sucre --rules rules.fdl", "markable.capital"),
        (f"{DEV} --model demo.sucre --admit m1.capital", "markable.capital"),
        ("testbed --corpus demo-dev --rules rules.fdl", "markable.capital"),
        (f"{TRAIN} --features likeness.fdl", "link.likeness"),
        (f"{TRAIN} --features soon --detector-features detect.fdl", "markable.capital"),
    ],
)
def test_detected_markables_lack_the_columns_of_gold_ones(sucre, command, column):
    message = sucre.refusal(f"{command} {DETECTED}")
    assert column in message and "--markables gold" in message


def test_including_the_stored_file_gives_the_values_on_detected_markables(sucre):
    sucre.ok(f"{DEV} --rules defined.fdl {DETECTED}")
    sucre.ok("decode --corpus demo-dev --run gold --rules rules.fdl")
    assert "|" in sucre.ok("chains --run new") == sucre.ok("chains --run gold")


def test_storing_fills_the_markables_that_runs_have_detected(sucre):
    sucre.ok(f"{DEV} --rules rules-en {DETECTED} --convention inner-phrases")
    assert "detected later" in sucre("store-features atomic.fdl --corpus demo-dev").err
    rows = sucre.rows(
        "SELECT capital, string FROM markable m JOIN word w ON w.id = begin_word_id "
        "WHERE run_id IS NOT NULL"
    )
    assert rows and all(capital == str(int(word[0].isupper())) for capital, word in rows)


def test_a_model_of_gold_markables_needs_its_column(sucre):
    sucre.ok(f"{TRAIN} --features capital.fdl --classifier tree")
    assert "train again" in sucre.refusal(f"{DEV} --model m.sucre {DETECTED}")
    sucre.ok(f"{DEV} --model m.sucre")
    code, _, err = sucre("testbed --run new")
    assert code == 0 and "Only gold markables have markable.capital" in err


def test_a_model_that_learned_without_the_column_goes_on_working(sucre, monkeypatch):
    monkeypatch.setattr(training, "gold_only_columns", lambda trees: set())
    sucre.ok(f"{TRAIN} --features capital.fdl --classifier tree {DETECTED}")
    code, _, err = sucre(f"{DEV} --model m.sucre")
    assert code == 0 and "Only gold markables have markable.capital" in err


@pytest.mark.parametrize("name", ["capital", "letters", "likeness"])
def test_a_text_lacks_the_users_columns(sucre, name):
    sucre.ok(f"{TRAIN} --features {name}.fdl --classifier tree")
    Path("story.txt").write_text("Ann left.")
    assert f".{name}, which a text lacks" in sucre.refusal("resolve story.txt --model m.sucre")
    with pytest.raises(SucreError, match="which a text lacks"):
        package.resolve("Ann left.", "m.sucre")


def test_a_model_needs_wordnet_for_the_classes_that_it_filled(sucre):
    sucre.ok("sql --write", "UPDATE word SET synsets = '1'")
    sucre.ok(f"{TRAIN} --features soon --classifier tree")
    assert read_model(Path("m.sucre")).description.resources == ["wordnet"]


@pytest.mark.parametrize(
    "command",
    [
        f"{DEV} --rules typo.fdl",
        f"{DEV} --model demo.sucre --admit \"m1h.deprel == 'objj'\"",
        f"{TRAIN} --features typo.fdl --classifier tree",
        "ablate --corpus demo-train --features typo.fdl --classifier tree --folds 2",
        "extract typo.fdl --corpus demo-dev --out x.csv",
        "store-features typo.fdl --corpus demo-dev",
    ],
)
def test_commands_warn_and_go_on(sucre, command):
    code, _, err = sucre(command)
    assert code == 0 and err.count("did you mean obj?") == 1


def test_the_corpus_has_the_last_word(bench, caplog):
    bench.sql("ALTER TABLE link_feature ADD verdict TEXT", write=True)
    bench.sql("INSERT INTO link_feature VALUES (1, 2, 'same')", write=True)
    bench.sql("UPDATE word SET deprel = 'objj' WHERE id = 1", write=True)
    bench.sql("UPDATE document SET genre = 'news'", write=True)
    Path("own.fdl").write_text(
        'm1h.deprel == "objj"\nlink.verdict == "sane"\nd.genre == "new"\nm1h.parse\nm1h.synsets'
    )
    bench.extract("own.fdl", corpus="dev")
    notes = "\n".join(caplog.messages)
    assert "objj" not in notes and "did you mean same?" in notes and "did you mean news?" in notes
    assert "no values to read in word.parse." in notes
    assert "word.synsets. `sucre annotate --wordnet`" in notes


def test_a_users_column_that_is_empty_in_this_corpus(sucre):
    assert not sucre(f"{DEV} --rules rules.fdl").err
    sucre.ok("sql --write", "UPDATE markable SET capital = NULL WHERE id > 293")
    assert "no values to read in markable.capital" in sucre(f"{DEV}2 --rules rules.fdl").err


@pytest.mark.parametrize(
    ("command", "out"),
    [
        ("extract defined.fdl --corpus demo-dev --level word --format csv", "atomic.fdl"),
        ("train --corpus demo-train --features capital", "capital.fdl"),
        (f"train --corpus demo-train --detector-features defined.fdl {DETECTED}", "rules.fdl"),
        ("resolve key.fdl --model demo.sucre", "demo.sucre"),
    ],
)
def test_an_output_is_no_input(sucre, command, out):
    before = Path(out).read_bytes()
    assert "also an input" in sucre.refusal(f"{command} --out {out}")
    assert Path(out).read_bytes() == before
