"""`sucre` in a process of its own, which stops at a chosen place until it is told to go on."""

import os
import resource
import shlex
import signal
import sys
from contextlib import suppress
from itertools import count
from multiprocessing import get_context
from pkgutil import resolve_name
from time import monotonic, sleep

from sucre.cli import main
from sucre.db import database

PATIENCE = 120
"""Seconds after which a test that would hang fails instead."""
WAITING = "Waiting for another process"

# Forked from a server that has done the imports, a command starts at once.
_CONTEXT = get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("sucre.cli.commands", "sucre.api.workbench", "lightgbm"),
        *("sucre.execution.cluster", "alembic.command", "psycopg2", "pyarrow.parquet"),
    ]
)


def wait_until(condition):
    deadline = monotonic() + PATIENCE
    while not (value := condition()):
        assert monotonic() < deadline
        sleep(0.01)
    return value


def _pause_after(control, function, nth):
    owner, _, name = function.rpartition(".")
    original, calls = resolve_name(function), count(1)

    def pausing(*arguments, **options):
        result = original(*arguments, **options)
        if next(calls) == nth:
            control.send("paused")
            control.recv()
        return result

    setattr(resolve_name(owner), name, pausing)


def _run(argv, control, output, pause_after, disk_bytes):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    sys.stdout, sys.stderr = (os.fdopen(each, "w", 1, closefd=False) for each in (1, 2))
    if pause_after:
        _pause_after(control, *pause_after)
    if disk_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk_bytes, disk_bytes))
    sys.argv, database._QUIET_TRIES = argv, 0
    main()


class Victim:
    """`pause_after` is a function's path and a number: it stops when that call of it returns."""

    def __init__(self, line, *arguments, pause_after=None, disk_bytes=None):
        argv = ["sucre", *shlex.split(line), *map(str, arguments)]
        self._control, control = _CONTEXT.Pipe()
        self._output, output = _CONTEXT.Pipe(duplex=False)
        self._printed = b""
        self._process = _CONTEXT.Process(
            target=_run, args=(argv, control, output, pause_after, disk_bytes)
        )
        self._process.start()
        control.close()
        output.close()
        if pause_after:
            assert self._control.poll(PATIENCE)
            try:
                self._control.recv()
            except EOFError:
                raise AssertionError(f"it ended before the pause: {self.outcome()}") from None

    def go_on(self):
        self._control.send("go")
        return self

    def signal(self, number):
        """To its whole process group, as a terminal sends Ctrl-C."""
        os.killpg(self._process.pid, number)
        return self

    def wait_for(self, text):
        while text.encode() not in self._printed:
            assert self._read(), self._printed
        return self

    def outcome(self):
        """Its exit status and messages, once it and every process that it started have ended."""
        while self._read():
            pass
        self._process.join()
        lines = self._printed.decode().splitlines()
        return self._process.exitcode, [line for line in lines if not _is_progress(line)]

    def stop(self):
        with suppress(ProcessLookupError):
            self._process.kill()
        self._process.join()

    def _read(self):
        assert self._output.poll(PATIENCE), self._printed
        self._printed += (piece := os.read(self._output.fileno(), 65536))
        return piece


def _is_progress(line):
    return line.startswith(WAITING) or line.partition("ing: ")[2][:1].isdigit()
