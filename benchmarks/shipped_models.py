"""Train the English models that ship in the package. Their cards are docs/model-card.md.

It takes two to three hours on one core, and up to 12 GB.
"""

from pathlib import Path

import harness
from accuracy import ANNOTATING
from harness import Workspace

from sucre.resources import MODELS

EVERYDAY = Path(__file__).with_name("everyday") / "train"

WEIGHTS = {
    "en-vectors": {
        "gum/train": 1,
        "pieces": 1,
        "litbank/train": 0.7,
        "gap/train": 2,
        "everyday": 2,
        "swapped": 2,
    },
    "en": {
        "gum/train": 1,
        "raw": 1,
        "pieces": 1,
        "litbank/train": 0.7,
        "everyday": 3,
        "swapped": 3,
        "gap-taught": 1,
        "litbank-taught": 0.7,
    },
}
"""By model and corpus. The first corpus is tuned on."""

_PIECE_SENTENCES, _PIECES_FROM_EVERY = (1, 2, 3, 4), 3
# A text to resolve has no genre, and here its lack would give away the corpus. Nor has it speakers.
_LIKE_RAW_TEXT = (
    "UPDATE document SET genre = NULL",
    """UPDATE sentence SET speaker = NULL, addressee = NULL WHERE document_id IN (
        SELECT document.id FROM document JOIN corpus ON corpus.id = corpus_id
        WHERE corpus.name = 'gum/train' AND document.id % 8 < 4)""",
)
# Once the taught copy supplies what LitBank leaves out, LitBank itself can teach its own scheme.
_WHOLE_LITBANK = "UPDATE corpus SET unjudged = NULL WHERE name = 'litbank/train'"


def write_derived_texts(place: Workspace) -> None:
    """A derived text is named as its source is, so that training holds them out together."""
    import spacy
    from training_texts import pieces, swapped

    from sucre.formats.registry import ReadOptions, read_documents
    from sucre.formats.text.marked import MarkedText, marked_line, read_marked

    def write(folder: str, name: str, texts: list[MarkedText | None]) -> None:
        if any(texts):
            (path := place.folder / folder / name).parent.mkdir(exist_ok=True)
            path.write_text("".join(f"{marked_line(t) if t else ''}\n" for t in texts), "utf-8")

    documents = read_documents([place.data / "gum/train"], ReadOptions(), harness.say)
    for number, document in enumerate(documents):
        write("raw", f"{document.name}#raw.txt", [*pieces(document, (len(document.sentences),))])
        if number % _PIECES_FROM_EVERY == 0:
            write("pieces", f"{document.name}#.txt", [*pieces(document, _PIECE_SENTENCES)])
    nlp = spacy.load("en_core_web_sm")
    for source in sorted(EVERYDAY.glob("*.txt")):  # each has one line of comment, and then texts
        write("swapped", source.name, [None, *swapped(read_marked([source]), nlp)])


def load(place: Workspace, name: str, path: Path, options: str) -> None:
    harness.say(f"Loading {name}")
    place.sucre("load", path, "--corpus", name, "--language", "en", "--replace", *options.split())


def load_corpora(place: Workspace) -> None:
    for name, options in {"gum": "", "litbank": "--unjudged entities"}.items():
        load(place, f"{name}/train", place.data / name / "train", f"--scheme {name} {options}")
        place.sucre("annotate", "--corpus", f"{name}/train", *ANNOTATING["spacy"].split())
    load(place, "gap/train", place.data / "gap/train", "--format gap --scheme gum")
    write_derived_texts(place)
    marked = "--format marked --scheme gum"
    for name in ("raw", "pieces"):
        load(place, name, place.folder / name, marked)
    for name, path in {"everyday": EVERYDAY, "swapped": place.folder / "swapped"}.items():
        load(place, name, path, f"{marked} --unjudged entities")
    for statement in _LIKE_RAW_TEXT:
        place.sucre("sql", "--write", statement)


def teach(place: Workspace) -> None:
    """The accurate model labels in full what two corpora mark in part, for the other to learn."""
    for name in ("gap", "litbank"):
        run, path = ("--corpus", f"{name}/train", "--run", name), place.folder / f"{name}.conllu"
        place.sucre("decode", *run, "--model", "en-vectors", "--replace")
        place.sucre("export", *run, "--format", "conllu", "--out", path)
        load(place, f"{name}-taught", path, "--scheme gum")


def train(place: Workspace, name: str, *more: str) -> None:
    harness.say(f"Training {name}")
    options = ["--features", "everyday", "--detector-features", "detect-everyday", *more]
    for corpus, weight in WEIGHTS[name].items():
        options += ["--corpus", corpus, "--weight", f"{corpus}={weight}"]
    options += ["--markables", "detected", "--memory", "12"]
    print(place.sucre("train", *options, "--out", MODELS[name]).output, end="")


def main() -> None:
    options = harness.argument_parser(__doc__).parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        load_corpora(place)
        for corpus in WEIGHTS["en-vectors"]:
            place.sucre("annotate", "--corpus", corpus, *ANNOTATING["vectors"].split())
        train(place, "en-vectors")
        teach(place)
        place.sucre("sql", "--write", _WHOLE_LITBANK)
        train(place, "en", "--no-vectors", "--param", "rounds=200")


if __name__ == "__main__":
    main()
