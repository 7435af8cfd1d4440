import signal
import socket
from urllib.request import ProxyHandler, build_opener


def test_it_serves_on_loopback_until_ctrl_c(workspace, start_server, sucre):
    server = start_server()
    assert server.url.startswith("http://127.0.0.1:")
    with build_opener(ProxyHandler({})).open(server.url) as page:
        assert "demo-dev" in page.read().decode()
    assert "give another --port" in sucre.refusal("serve --port", server.port)
    assert start_server().url.partition("token=")[2] != server.url.partition("token=")[2]
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0


def test_the_usual_port_gives_way(monkeypatch):
    from sucre.server import serving

    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(serving, "USUAL_PORT", taken.getsockname()[1])
        with serving._listen(None) as listener:
            host, port = listener.getsockname()
            assert host == "127.0.0.1" and port != serving.USUAL_PORT


def test_what_it_needs_is_checked_before_it_starts(workspace, sucre, monkeypatch):
    assert "there is no database" in sucre.refusal("serve --db other.db")
    assert "from 0" in sucre.refusal("serve --port 70000")
    assert "absent.sucre" in sucre.refusal("serve --model absent.sucre")
    monkeypatch.setattr("sucre.server.serving.find_spec", lambda name: None)
    assert "needs the extra 'serve': pip install 'sucre[serve]'" in sucre.refusal("serve")
