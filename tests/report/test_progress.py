"""The time that is left."""

import pytest

from sucre.report import progress
from sucre.report.progress import TerminalProgress


@pytest.mark.parametrize(
    ("total", "line"),
    [
        (400, "Work: 201 of 400, about 10 s left"),
        (2_700, "Work: 201 of 2,700, about 4 min left"),
        (50_000, "Work: 201 of 50,000, about 1 h 23 min left"),
        (None, "Work: 201"),
    ],
)
def test_steps_that_come_in_batches_give_the_true_pace(total, line, monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    with TerminalProgress().stage("Work", total) as advance:
        for _ in range(3):
            now += 10
            for _ in range(100):
                advance()
    first, second = capsys.readouterr().err.splitlines()
    assert ("left" not in first, second) == (True, line)
