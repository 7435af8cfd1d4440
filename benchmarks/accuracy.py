"""Train on each corpus's train, score its dev, and print CoNLL F1 beside the same-head floor.

All the rows take over an hour on one core. Those with spaCy or vectors need those extras.
"""

import json
import re
import shutil
from argparse import Namespace
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import harness
from harness import Usage, Workspace, run_sucre

SAME_TEXT = Path(__file__).with_name("same-text.fdl")

LOADING = {
    "gum": "--language en",
    "ontogum": "--language en",
    "litbank": "--language en",
    "openboek": "--language nl",
    "gerdracor": "--language de --columns "
    "_,_,_,form,xpos,parse,lemma,number,gender,speaker,_,_,_,_,coref",
    "democrat": "--language fr --columns "
    "id,form,lemma,upos,_,feats,head,deprel,_,_,speaker,paragraph,ner,_,coref",
}
ANNOTATING = {
    "vectors": "--vectors FacebookAI/roberta-base",
    "minilm": "--vectors sentence-transformers/all-MiniLM-L6-v2",
    "xlmr": "--vectors FacebookAI/xlm-roberta-base",
    "spacy": "--pipeline en_core_web_sm",
    "wordnet": "--wordnet",
}
SCORING = {
    "exact": "--match exact --singletons",
    "exact, no singletons": "--match exact --no-singletons",
    "head, no singletons": "--match head --no-singletons",
}
EXACT, UNMARKED, HEAD = SCORING
DETECTED = "--markables detected"


class Setting(NamedTuple):
    data: str
    """The corpus, and then what annotates it."""
    training: str = ""
    scoring: tuple[str, ...] = (EXACT,)
    decoding: tuple[object, ...] = ()
    """If given, nothing is trained."""


SETTINGS = {
    "gum": Setting("gum"),
    "gum-wordnet": Setting("gum wordnet"),
    "gum-tree": Setting("gum", "--classifier tree"),
    "gum-svm": Setting("gum", "--classifier svm"),
    "gum-maxent": Setting("gum", "--classifier maxent"),
    "gum-bayes": Setting("gum", "--classifier bayes"),
    "gum-rules": Setting("gum", decoding=("--rules", "rules-en")),
    "gum-rules-wordnet": Setting("gum wordnet", decoding=("--rules", "rules-en")),
    "gum-detected": Setting("gum", DETECTED, (EXACT, HEAD)),
    "gum-spacy-detected": Setting("gum spacy", DETECTED, (HEAD,)),
    "gum-spacy-shipped": Setting("gum spacy", "", (EXACT, HEAD), ("--model", "en")),
    "gum-spacy-shipped-gold": Setting(
        "gum spacy", decoding=("--model", "en", "--markables", "gold")
    ),
    "ontogum-detected": Setting("ontogum", f"{DETECTED} --no-singletons", (UNMARKED,)),
    "litbank-same-text": Setting("litbank", decoding=("--rules", SAME_TEXT)),
    "litbank": Setting("litbank"),
    "litbank-spacy": Setting("litbank spacy"),
    "litbank-spacy-detected": Setting("litbank spacy", DETECTED),
    "democrat": Setting("democrat"),
    "democrat-detected": Setting("democrat", DETECTED),
    "openboek": Setting("openboek"),
    "openboek-detected": Setting("openboek", DETECTED),
    "gerdracor": Setting("gerdracor", "--no-singletons", (UNMARKED,)),
    "gerdracor-detected": Setting("gerdracor", f"{DETECTED} --no-singletons", (UNMARKED,)),
    "gum-vectors": Setting("gum vectors"),
    "gum-vectors-detected": Setting("gum vectors", DETECTED, (HEAD,)),
    "gum-vectors-spacy-detected": Setting("gum vectors spacy", DETECTED, (HEAD,)),
    "litbank-vectors-spacy": Setting("litbank vectors spacy"),
    "gum-minilm": Setting("gum minilm"),
    "democrat-xlmr": Setting("democrat xlmr"),
}


class Accuracy:
    def __init__(self, place: Workspace) -> None:
        self._place = place
        self._locks: dict[str, Lock] = defaultdict(Lock)

    def _database(self, steps: list[str]) -> Path:
        """It holds `train` and `dev`. Each annotation is added to a copy of the step before."""
        path = self._place.folder / f"{'-'.join(steps)}.db"
        with self._locks[path.name]:
            if path.exists():
                return path
            partial = path.with_suffix(".part")
            partial.unlink(missing_ok=True)
            if steps[1:]:
                shutil.copy(self._database(steps[:-1]), partial)
            seconds = 0.0
            for part in ("train", "dev"):
                loading = "load", self._place.data / steps[0] / part, *LOADING[steps[0]].split()
                command = ("annotate", *ANNOTATING[steps[-1]].split()) if steps[1:] else loading
                seconds += run_sucre(*command, "--corpus", part, "--db", partial).cpu_seconds
            harness.say(f"{path.name}: its last step took {seconds:.0f} s")
            return partial.rename(path)

    def _train(self, name: str, setting: Setting, database: Path) -> tuple[Path, Usage]:
        model, usage = (self._place.folder / f"{name}.{end}" for end in ("sucre", "json"))
        if not usage.exists():
            options = "--corpus", "train", "--out", model, *setting.training.split()
            usage.write_text(json.dumps(run_sucre("train", *options, "--db", database)))
        return model, Usage(*json.loads(usage.read_text()))

    def rows(self, name: str) -> list[tuple[str, ...]]:
        setting = SETTINGS[name]
        database = self._database(setting.data.split())
        decoding, costs = setting.decoding, ("", "")
        if not decoding:
            model, usage = self._train(name, setting, database)
            decoding = "--model", model
            costs = f"{usage.cpu_seconds:.0f}", f"{usage.megabytes / 1000:.1f}"
        run = "--run", name, "--db", database
        rows: list[tuple[str, ...]] = []
        with self._locks[database.name]:  # so that nothing copies it meanwhile
            decoded = run_sucre("decode", "--corpus", "dev", "--replace", *decoding, *run)
            for scoring in setting.scoring:
                command = "score", *run, *SCORING[scoring].split()
                scores = json.loads(run_sucre(*command, "--json").output)
                [floor] = re.findall(r"same head .* (\d+\.\d+)", run_sucre(*command).output)
                figures = f"{scores['conll']['f1']:.2f}", floor, f"{scores['md']['f1']:.2f}"
                rows.append((f"`{name}`", scoring, *figures, *costs, f"{decoded.cpu_seconds:.0f}"))
        return rows


def _chosen(options: Namespace) -> list[str]:
    return [name for pattern in options.only for name in SETTINGS if fnmatch(name, pattern)]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    names = ", ".join(SETTINGS)
    parser.add_argument("--only", nargs="+", default=["*"], help=f"names or patterns of: {names}")
    parser.add_argument("--jobs", type=int, default=1, help="how many rows to work on at once")
    options = parser.parse_args()
    harness.use_one_thread()
    header = "Setting", "Match", "CoNLL F1", "Floor", "Detection F1", "Train s", "GB", "Decode s"
    with harness.workspace(options) as place, ThreadPoolExecutor(options.jobs) as pool:
        print(f"Processor seconds with one thread. {harness.describe_machine()}.\n")
        measured = pool.map(Accuracy(place).rows, _chosen(options))
        harness.print_table(header, (row for rows in measured for row in rows))


if __name__ == "__main__":
    main()
