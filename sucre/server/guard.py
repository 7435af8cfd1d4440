"""Who may use the app: a page of its own origin, in a browser that was given the token.

Any web page can send requests to a port of this machine. One that points its own host name at
127.0.0.1 can read the answers too, so the name that a request uses is checked as well.
"""

import re
from hmac import compare_digest

from flask import Flask, Response, abort, request

_is_loopback = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?").fullmatch

POLICY = "Content-Security-Policy"
CONFINED = "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
_HEADERS = {
    POLICY: f"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    f"img-src data:; {CONFINED}",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str, port: int) -> None:
    cookie = f"sucre-{port}"  # a browser keeps cookies by host alone, and two servers may run

    def is_token(given: str | None) -> bool:
        return compare_digest((given or "").encode(errors="replace"), token.encode())

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "")
        if not _is_loopback(host):
            abort(403, "The app answers only to the names 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The app answers only to its own pages.")
        if not is_token(request.args.get("token", request.cookies.get(cookie))):
            abort(
                403, "Open the whole address that `sucre serve` printed. It changes at each start."
            )

    @app.after_request
    def confine(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if response.status_code != 403 and is_token(request.args.get("token")):
            response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response
