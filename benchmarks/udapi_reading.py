"""Read CoNLL-U files and folders with Udapi, and count their entities. It is timed as a process."""

import sys
from pathlib import Path

from udapi.core.document import Document

if __name__ == "__main__":
    paths = map(Path, sys.argv[1:])
    files = [file for path in paths for file in sorted(path.glob("*.conllu")) or [path]]
    print(sum(len(Document(str(file)).coref_entities) for file in files))
