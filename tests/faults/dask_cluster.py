"""A Dask scheduler and its workers, as processes on loopback."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.faults.victim import wait_until

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class DaskCluster:
    def __init__(self, folder):
        self.log, self._folder, self._processes = folder / "log", folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        self.address = wait_until(self._address)

    def add_worker(self):
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", self._folder)
        return self._start("worker", self.address, *options)

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _address(self):
        assert self.scheduler.poll() is None, self.log.read_text()
        with suppress(FileNotFoundError, ValueError):
            return json.loads((self._folder / "address.json").read_text())["address"]

    def _start(self, role, *options):
        path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", role, *options, *_LOOPBACK],
                cwd=self._folder,
                env={**os.environ, "PYTHONPATH": path},
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process
