"""Feature source that comes from a model file, and so may reach no further than the user allows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sucre.corpus.errors import SucreError

_trusted: ContextVar[Collection[str] | None] = ContextVar("trusted", default=None)


@contextmanager
def only_trusting(packages: Collection[str]) -> Iterator[None]:
    """What is compiled inside it includes no file, and calls functions of these packages only."""
    token = _trusted.set(packages)
    try:
        yield
    finally:
        _trusted.reset(token)


def check_include(name: str) -> None:
    if _trusted.get() is not None:
        raise SucreError(
            f"its features would include the file {name!r}, but a model must hold all their "
            "source; train it again"
        )


def check_import(module: str, function: str) -> None:
    packages = _trusted.get()
    if packages is not None and not f"{module}.".startswith(tuple(f"{p}." for p in packages)):
        raise SucreError(
            f"it would import {module}, for the function '{function}'. "
            f"If you trust that, pass --trust {module}"
        )
