"""Train the English models that ship in the package. Their cards are docs/model-card.md."""

from pathlib import Path

import harness
from accuracy import ANNOTATING
from harness import Workspace

from sucre.resources import MODELS

EVERYDAY = Path(__file__).with_name("everyday") / "train"

WEIGHTS = {
    "gum/train": 1,
    "gum-pieces": 1,
    "litbank/train": 0.7,
    "gap/train": 2,
    "everyday": 2,
    "everyday-swapped": 2,
}
"""The first is tuned on."""
_PIECE_SENTENCES, _PIECES_FROM_EVERY = (1, 2, 3, 4), 3


def write_derived_texts(place: Workspace) -> None:
    """A derived text is named as its source is, so that training holds them out together."""
    import spacy
    from training_texts import pieces, swapped

    from sucre.formats.registry import ReadOptions, read_documents
    from sucre.formats.text.marked import MarkedText, marked_line, read_marked

    def write(path: Path, texts: list[MarkedText | None]) -> None:
        if any(texts):
            path.parent.mkdir(exist_ok=True)
            path.write_text("".join(f"{marked_line(t) if t else ''}\n" for t in texts), "utf-8")

    documents = [*read_documents([place.data / "gum/train"], ReadOptions(), harness.say)]
    for document in documents[::_PIECES_FROM_EVERY]:
        path = place.folder / "gum-pieces" / f"{document.name}#.txt"
        write(path, [*pieces(document, _PIECE_SENTENCES)])
    nlp = spacy.load("en_core_web_sm")
    for source in sorted(EVERYDAY.glob("*.txt")):  # each has one line of comment, and then texts
        copies = swapped(read_marked([source]), nlp)
        write(place.folder / "everyday-swapped" / source.name, [None, *copies])


def load_corpora(place: Workspace) -> None:
    write_derived_texts(place)
    marked = "--format marked --scheme gum"
    sources = {
        "gum/train": (place.data / "gum/train", "--scheme gum"),
        "gum-pieces": (place.folder / "gum-pieces", marked),
        "litbank/train": (place.data / "litbank/train", "--scheme litbank --unjudged entities"),
        "gap/train": (place.data / "gap/train", "--format gap --scheme gum"),
        "everyday": (EVERYDAY, f"{marked} --unjudged entities"),
        "everyday-swapped": (place.folder / "everyday-swapped", f"{marked} --unjudged entities"),
    }
    for name, (path, options) in sources.items():
        harness.say(f"Loading {name}")
        corpus = "--corpus", name
        place.sucre("load", path, *corpus, "--language", "en", "--replace", *options.split())
        if "--format" not in options:  # the others are parsed as they are loaded
            place.sucre("annotate", *corpus, *ANNOTATING["spacy"].split())
    # A text to resolve has no genre, and here its lack would give away the corpus.
    place.sucre("sql", "--write", "UPDATE document SET genre = NULL")


def train(place: Workspace, name: str) -> None:
    harness.say(f"Training {name}")
    options = ["--features", "everyday", "--detector-features", "detect-everyday"]
    options += ["--markables", "detected", "--memory", "12"]
    for corpus, weight in WEIGHTS.items():
        options += ["--corpus", corpus, "--weight", f"{corpus}={weight}"]
    out = MODELS["en"].with_stem(name)
    print(place.sucre("train", *options, "--out", out).output, end="")


def main() -> None:
    options = harness.argument_parser(__doc__).parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        load_corpora(place)
        train(place, "en")
        for corpus in WEIGHTS:
            place.sucre("annotate", "--corpus", corpus, *ANNOTATING["vectors"].split())
        train(place, "en-vectors")


if __name__ == "__main__":
    main()
