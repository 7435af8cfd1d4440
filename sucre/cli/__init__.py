"""The `sucre` command. Each command imports what it needs when it runs, so help is instant."""

import os
import sys

from sucre.corpus.errors import SucreError


def main() -> None:
    # Nothing here multiplies large matrices in NumPy, and starting its threads takes a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from sucre.cli.app import app

    try:
        app(prog_name="sucre")
    except SucreError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        sys.exit("out of memory; for training, try a smaller --memory")
