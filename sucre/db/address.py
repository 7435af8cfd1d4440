"""What --db means, and keeping its password out of messages."""

import os
import re
from urllib.parse import quote, unquote

import sqlalchemy as sa

from sucre.corpus.errors import SucreError

# A misspelt scheme; USER:PASSWORD@HOST with none, but not C:\me@work; or libpq's keywords.
_is_misspelt_url = re.compile(
    r"^postgres(ql)?(\+\w+)?[:/].*@|^(?![a-z]:[\\/])[/\\]*[^/\\:]*:.*@|password *=", re.IGNORECASE
).search


def parse_address(address: str) -> sa.URL:

    url = _parse(address)
    if url.get_backend_name() in ("postgres", "postgresql"):
        # libpq takes a socket's folder as a host, with %2F for each slash.
        return url.set(drivername="postgresql+psycopg2", host=url.host and unquote(url.host))
    if url.get_backend_name() != "sqlite" or url.host or url.username:
        raise SucreError("the database must be a SQLite file or a postgresql:// URL")
    if url.database in (None, "", ":memory:"):
        return sa.URL.create("sqlite", database=":memory:")
    return sa.URL.create("sqlite", database=url.database)


def _parse(address: str) -> sa.URL:
    is_file = os.path.isfile(address)  # noqa: PTH113 (Path.is_file raises on a long name)
    if is_file or ("://" not in address and not _is_misspelt_url(address)):
        return sa.URL.create("sqlite", database=address)
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # An unescaped @ would put part of the password in the host, which messages show.
    if url is None or (url.password and re.search(r"://[^:]*:[^@]*@.*@", address)):
        raise SucreError(
            "the database URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with %40 for an @ in the password"
        )
    return url


def without_password(text: str, url: sa.URL) -> str:
    for password in (url.password, url.query.get("password")):
        # If the password equals the user name, masking that name would reveal it.
        if isinstance(password, str) and password not in ("", url.username):
            spellings = "|".join(map(re.escape, (password, quote(password))))
            text = re.sub(rf"(?<!\w)({spellings})(?!\w)", "***", text)
    return text
