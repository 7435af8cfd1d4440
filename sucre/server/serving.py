"""`serve`: the app on a port of this machine."""

import logging
import socket
from importlib.util import find_spec

from sucre.api.session import File, Names, optional_text, repeated
from sucre.corpus.errors import SucreError

HOST, USUAL_PORT = "127.0.0.1", 8765
_THREADS = 6


def serve(
    db: File | None = None,
    *,
    port: int | None = None,
    model: File | None = None,
    trust: Names = (),
    device: str | None = None,
) -> None:
    """Print the app's address, and serve it until Ctrl-C.

    By default the port is 8765, or any free one if that is taken. `model` makes the suggestions.
    """
    if not all(map(find_spec, ("flask", "waitress"))):
        raise SucreError("the browser app needs the extra 'serve': pip install 'sucre[serve]'")
    import secrets

    from waitress import create_server

    from sucre.api.workroom import Workroom
    from sucre.server.app import create_app

    with (
        Workroom(db, optional_text(model), repeated(trust), device) as room,
        _listen(port) as listener,
    ):
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
        app = create_app(room, token, port)
        server = create_server(
            app, sockets=[listener], threads=_THREADS, max_request_body_size=1 << 20
        )
        print(f"http://{HOST}:{port}/?token={token}", flush=True)
        room.note(f"Open that address to work on {room.name}. Ctrl-C stops the server.")
        try:
            server.run()
        finally:
            server.close()


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise SucreError("a port is a number from 0, for any free one, to 65535")
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = error.strerror.partition(" (")[0] if error.strerror else error
        raise SucreError(f"cannot listen on port {port}: {cause}; give another --port") from None
