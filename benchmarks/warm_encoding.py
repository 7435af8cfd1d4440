"""One side of encoder.py. Prints the processor seconds that a loaded encoder takes.

Its arguments are the folder that holds the package `sucre`, the encoder, and the pickled words.
"""

import pickle
import sys
import time
from importlib import import_module
from pathlib import Path


def main(root: str, encoder: str, file: str) -> None:
    sys.path.insert(0, root)
    from sucre.corpus.document import Document
    from sucre.corpus.table import Table

    documents = [
        Document("text", Table(0), Table(0), Table(len(words["string"]), words), Table(0))
        for words in pickle.loads(Path(file).read_bytes())
    ]
    if is_baseline := Path(root, "sucre/preprocess/vectors.py").exists():
        annotator = import_module("sucre.preprocess.vectors").VectorAnnotator(encoder)
    else:
        module = import_module("sucre.preprocess.annotators.vectors")
        annotator = module.VectorAnnotator(encoder, device="cpu")
    annotator(documents[0])
    start = time.process_time()
    if is_baseline:
        for document in documents:
            annotator(document)
    else:
        annotator.annotate(documents)
    print(time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
