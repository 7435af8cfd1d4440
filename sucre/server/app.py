"""The Flask application: its parts, its files, and what it answers when something fails."""

from importlib.resources import files

from flask import Flask, Response, jsonify, make_response, request, send_from_directory
from werkzeug.exceptions import HTTPException

from sucre.api.workroom import Conflict, DatabaseError, Workroom
from sucre.corpus.errors import SucreError
from sucre.server.editing import editing
from sucre.server.guard import guard
from sucre.server.pages import pages, render

_REQUEST_BYTES = 64_000
_OF_THE_REPORT = "page.css", "charts.css", "text.css", "viewer.css", "elements.js"


def create_app(room: Workroom, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder="data/static", static_url_path="/static")
    app.config["MAX_CONTENT_LENGTH"] = _REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, token, port)
    app.register_blueprint(pages(room))
    app.register_blueprint(editing(room))

    @app.get(f"/viewer/<any{_OF_THE_REPORT}:name>")
    def viewer(name: str) -> Response:
        return send_from_directory(str(files("sucre.report.html") / "data"), name)

    @app.errorhandler(SucreError)
    def refused(error: SucreError) -> Response:
        statuses = {Conflict: 409, DatabaseError: 503}
        return _failure(str(error), statuses.get(type(error), 400))

    @app.errorhandler(OSError)
    def unreadable(error: OSError) -> Response:
        return _failure(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), 400
        )

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        return _failure(str(error.description), error.code or 500)

    return app


def _failure(message: str, status: int) -> Response:
    message = message[:1].upper() + message[1:].removesuffix(".") + "."
    if request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html":
        return make_response(render("failure.html", message=message, status=status), status)
    return make_response(jsonify(error=message), status)
