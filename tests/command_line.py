"""Runs `sucre` without starting a process."""

import csv
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple
from unittest.mock import patch

from sucre.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class CommandLine:
    """The first argument is split as a shell would; the others, such as paths, stay whole."""

    def __call__(self, line, *arguments, stdin=""):
        argv = ["sucre", *shlex.split(line, comments=True), *map(str, arguments)]
        out, err, code = StringIO(), StringIO(), 0
        with (
            patch.multiple(sys, argv=argv, stdin=StringIO(stdin)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as ending:
                code = ending.code or 0
        if isinstance(code, str):  # as the interpreter does
            return Outcome(1, out.getvalue(), f"{err.getvalue()}{code}\n")
        return Outcome(code, out.getvalue(), err.getvalue())

    def ok(self, *arguments):
        """The output of a command that must succeed."""
        code, out, err = self(*arguments)
        assert code == 0, f"sucre {arguments} failed: {err}"
        return out

    def refusal(self, *arguments):
        """The message of a command that must fail."""
        code, out, err = self(*arguments)
        assert code != 0 and not out and err, f"sucre {arguments} was not refused: {out}{err}"
        return err

    def rows(self, query, *arguments):
        """A query's rows, as tuples of strings."""
        lines = csv.reader(StringIO(self.ok("sql --csv", query, *arguments)))
        return [tuple(row) for row in lines][1:]

    def links(self, run, *arguments):
        """A run's links, by the ids of their markables: whether chosen, and the confidence."""
        query = f"""
            SELECT first_markable_id, second_markable_id, status, confidence
            FROM link JOIN run ON run.id = link.run_id WHERE run.name = '{run}'"""
        rows = self.rows(query, *arguments)
        return {(int(a), int(b)): (status == "1", float(c or "nan")) for a, b, status, c in rows}

    def f1(self, run, *arguments):
        return json.loads(self.ok("score --json --run", run, *arguments))["conll"]["f1"]
