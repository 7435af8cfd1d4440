"""Train the English model that ships in the package, on gum/train as spaCy annotates it."""

import harness
from accuracy import ANNOTATING, DETECTED

from sucre.resources import MODELS


def main() -> None:
    options = harness.argument_parser(__doc__).parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        corpus = "--corpus", "spacy/train"
        place.sucre("load", place.data / "gum/train", *corpus, "--language", "en", "--replace")
        place.sucre("annotate", *corpus, *ANNOTATING["spacy"].split())
        print(
            place.sucre("train", *corpus, *DETECTED.split(), "--out", MODELS["en"]).output, end=""
        )


if __name__ == "__main__":
    main()
