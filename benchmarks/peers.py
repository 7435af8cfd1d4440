"""The programs that SUCRE is timed beside."""

import sys
from collections.abc import Callable
from pathlib import Path

from harness import Usage, run

_KEPT_COLUMNS = 8
"""xrenner would take DEPS and MISC for annotation of its own."""


def udapi_reading(*paths: Path) -> Usage:
    return run(sys.executable, Path(__file__).with_name("udapi_reading.py"), *paths)


def xrenner_resolving(folder: Path) -> Callable[[], object]:
    """Load its rule model, and return a call that resolves the folder's parsed documents."""
    from xrenner import Xrenner

    resolver = Xrenner("eng", override="GUM", rule_based=True, no_seq=True)
    resolver.lex.filters["force_single_type_chains"] = False  # or it fails on two documents
    documents = [_parse_only(path.read_text("utf-8")) for path in sorted(folder.glob("*.conllu"))]
    return lambda: [resolver.analyze(document, "conll") for document in documents]


def _parse_only(conllu: str) -> str:
    lines = []
    for line in conllu.split("\n"):
        if not line or line.startswith("# speaker"):
            lines.append(line)
        elif line.partition("\t")[0].isdecimal():  # it reads no empty node or multiword token
            lines.append("\t".join([*line.split("\t")[:_KEPT_COLUMNS], "_", "_"]))
    return "\n".join(lines)
