import subprocess
import sys

import pytest

pytest.importorskip("flask", reason="the extra 'serve' is not installed")


class Server:
    """`sucre serve` as a process of its own."""

    def __init__(self, *options):
        self._options, self.port = options, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "sucre", "serve", "--port", str(self.port), *self._options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as printed:
            self.url = printed.readline().strip()
        self.origin = self.url.partition("/?")[0]
        self.port = int(self.origin.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start_server():
    servers = []
    yield lambda *options: servers.append(Server(*options)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture
def client(room):
    """Of the app in this process. It has been given the token."""
    from sucre.server.app import create_app

    client = create_app(room, "secret", 80).test_client()
    assert client.get("/?token=secret").status_code == 200
    return client
