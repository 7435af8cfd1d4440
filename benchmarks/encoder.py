"""The speed of word vectors from roberta-base on one core, beside commit 914a96a's encoder.

Each side runs its own code in a process of its own, on the same words. The time is that of the
processor, once the encoder is loaded. It needs a Git checkout, the extra `vectors` and spaCy.
"""

import pickle
import subprocess
import sys
import tarfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import harness
from short_texts import short_texts

if TYPE_CHECKING:
    from sucre.corpus.document import Document

BASELINE = "914a96a"
ENCODER = "FacebookAI/roberta-base"
ROOT = Path(__file__).parents[1]
COLUMNS = "string", "space_after", "empty", "multiword"
"""All that either encoder reads of a word."""


def gum_documents(data: Path, share: float) -> list["Document"]:
    from sucre.formats.registry import ReadOptions, read_documents
    from sucre.preprocess.prepare import prepare

    found = list(read_documents([data / "gum/dev"], ReadOptions(), harness.say))
    count = max(1, round(share * len(found)))
    return [prepare(found[number * len(found) // count], "en") for number in range(count)]


def short_documents(data: Path, share: float) -> list["Document"]:
    from sucre.corpus.errors import unless_failed
    from sucre.corpus.progress import Progress
    from sucre.preprocess.annotators.spacy.pipelines import default_pipeline, load_pipeline
    from sucre.preprocess.annotators.spacy.text import Text, parse_texts

    nlp = load_pipeline(default_pipeline("en"))
    texts = short_texts(data, max(1, round(2_000 * share)))
    return list(
        map(unless_failed, parse_texts(nlp, [Text(each, "text") for each in texts], Progress()))
    )


INPUTS: dict[str, tuple[str, Callable[[Path, float], list["Document"]]]] = {
    "gum": ("gum/dev", gum_documents),
    "short": ("Short texts", short_documents),
}


def extract_baseline(folder: Path) -> Path:
    archive = subprocess.run(["git", "-C", ROOT, "archive", BASELINE, "sucre"], capture_output=True)
    if archive.returncode:
        sys.exit(f"this needs a Git checkout that has commit {BASELINE}")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder / BASELINE, filter="data")
    return folder / BASELINE


def pinned_folder() -> str:
    """The baseline knows no revisions, so it is given the folder of the same weights."""
    from huggingface_hub import try_to_load_from_cache

    from sucre.preprocess.annotators.encoders import PINS

    found = try_to_load_from_cache(ENCODER, "config.json", revision=PINS[ENCODER].revision)
    return str(Path(str(found)).parent)


def row(label: str, documents: list["Document"], baseline: Path, folder: Path) -> list[object]:
    file = folder / "words.pickle"
    words = [{name: each.words[name] for name in COLUMNS} for each in documents]
    file.write_bytes(pickle.dumps(words))
    script = sys.executable, Path(__file__).with_name("warm_encoding.py")
    ours = float(harness.run(*script, ROOT, ENCODER, file).output)  # which fills the cache
    theirs = float(harness.run(*script, baseline, pinned_folder(), file).output)
    sizes = len(documents), sum(len(each.words) for each in documents)
    seconds = (f"{each:.2f}" for each in (ours, theirs, theirs / ours))
    return [label, *(f"{size:,}" for size in sizes), *seconds]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--only", choices=INPUTS, help="measure this row alone")
    parser.add_argument("--share", type=float, default=1.0, help="take this share of the input")
    arguments = parser.parse_args()
    if not 0 < arguments.share <= 1:
        parser.error("--share must be above 0, and at most 1")
    harness.use_one_core()
    with harness.workspace(arguments) as work:
        baseline = extract_baseline(work.folder)
        chosen = [INPUTS[arguments.only]] if arguments.only else INPUTS.values()
        print(f"{harness.describe_machine()}\n")
        harness.print_table(
            ["Vectors for", "Documents", "Words", "Seconds", f"At {BASELINE}", "Times as fast"],
            (
                row(label, read(work.data, arguments.share), baseline, work.folder)
                for label, read in chosen
            ),
        )


if __name__ == "__main__":
    main()
