"""The benchmarks take minutes, so only their quickest rows run here, on the demo corpus."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sucre.resources import DEMO_FOLDER

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "gum/train").mkdir(parents=True)
    shutil.copy(DEMO_FOLDER / "dev.conllu", tmp_path / "gum/train")

    def rows(script, *options):
        command = [sys.executable, BENCHMARKS / script, tmp_path, "--only", "load", *options]
        printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
        return [
            line.strip("| ").split(" | ")
            for line in printed.splitlines()
            if line.startswith("| Load")
        ]

    return rows


def test_speed_gives_the_ratio_to_the_peer(rows):
    ((_, ours, peer, theirs, ratio),) = rows("speed.py", "--repeats", "1")
    assert peer.startswith("Udapi")
    assert float(ratio) == pytest.approx(float(theirs) / float(ours), abs=0.03)


def test_scale_multiplies_the_corpus(rows):
    small, large = (int(row[1].replace(",", "")) for row in rows("scale.py", "--times", "3"))
    assert large == 3 * small
