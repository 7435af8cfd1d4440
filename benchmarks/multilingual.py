"""Train the shipped model `multilingual`, and measure it and the resolution of zeros.

The steps are: `shipped`, which trains it; `dev`, which holds it against each corpus's own model;
`unseen`, which leaves out each language; `stories`, which leaves out documents of the corpora that
have no dev set; and `zeros`, which cross-validates those corpora alone. All five take about an hour
and a half on one core, after 25 minutes for the vectors.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import harness
from accuracy import ANNOTATING, LOADING
from harness import Workspace

from sucre.resources import MODELS

SHIPPED = MODELS["en"].with_name("multilingual.sucre")

LARGE = {"fr": "democrat", "nl": "openboek", "de": "gerdracor", "en": "gum"}
SMALL = {"cs": "pdtc", "es": "golem-es", "it": "golem-it"}
"""These have zeros, and only a dev set, which is divided into folds."""
FOLDS = {"cs": 4, "es": 4, "it": 3}
SAMPLE_WORDS = 20_000
"""The experiments train on this much of each large corpus."""
PARSED = {"de": "de_core_news_sm", "en": "en_core_web_sm"}
"""For raw text, the model must also learn from spaCy's parses."""
WEIGHTS = {"fr": 2}
DETECTED = "--markables", "detected"

Row = tuple[object, ...]


def load(place: Workspace, name: str, files: list[Path], *options: str) -> None:
    place.sucre("load", *files, "--corpus", name, "--scheme", "multilingual", *options)


def files_of(place: Workspace, folder: str) -> list[Path]:
    return sorted((place.data / folder).iterdir())


def divide(place: Workspace, corpus: str, name: str, ids: list[str]) -> None:
    """Move these documents to a new corpus."""
    place.sucre(
        "sql",
        "--write",
        f"""INSERT INTO corpus (id, name, language, scheme, unjudged)
        SELECT (SELECT max(id) + 1 FROM corpus), '{name}', language, scheme, unjudged
        FROM corpus WHERE name = '{corpus}'""",
    )
    moved = f"corpus_id = (SELECT id FROM corpus WHERE name = '{name}')"
    place.sucre("sql", "--write", f"UPDATE document SET {moved} WHERE id IN ({', '.join(ids)})")


def document_ids(place: Workspace, corpus: str, within_words: float = 1e9) -> list[str]:
    """With `within_words`, a sample of about that size from all over the corpus."""
    return place.column(
        f"""SELECT id FROM (
            SELECT d.id, sum(word_count) OVER (ORDER BY d.id * 37 % 101, d.id) - word_count AS done
            FROM document d JOIN corpus c ON c.id = corpus_id WHERE c.name = '{corpus}')
        WHERE done < {within_words} ORDER BY id"""
    )


def load_corpora(place: Workspace) -> None:
    """Each is named by its language and its part: de/sample, de/rest, de/spacy, de/dev, es/0."""
    for code, corpus in LARGE.items():
        files, options = files_of(place, f"{corpus}/train"), LOADING[corpus].split()
        if code == "de":
            load(place, "de/spacy", files[::3], *options)
            load(place, "de/spacy-dev", files_of(place, f"{corpus}/dev"), *options)
            files = [each for each in files if each not in files[::3]]
        load(place, f"{code}/rest", files[::2] if code == "en" else files, *options)
        sample = document_ids(place, f"{code}/rest", SAMPLE_WORDS)
        divide(place, f"{code}/rest", f"{code}/sample", sample)
        load(place, f"{code}/dev", files_of(place, f"{corpus}/dev"), *options)
    novels = files_of(place, "litbank/train")[::2]
    load(place, "en/spacy", novels, "--language", "en", "--unjudged", "entities")
    for code, corpus in SMALL.items():
        partly = () if code == "cs" else ("--unjudged", "entities")
        load(place, f"{code}/0", files_of(place, f"{corpus}/dev"), "--language", code, *partly)
        ids = document_ids(place, f"{code}/0")
        for fold in range(1, FOLDS[code]):
            divide(place, f"{code}/0", f"{code}/{fold}", ids[fold :: FOLDS[code]])
    place.sucre("sql", "--write", "UPDATE document SET genre = NULL")  # a user's text has none
    for name in corpora(place, ".*"):
        harness.say(f"Annotating {name}")
        parsing = ("--pipeline", PARSED[name[:2]]) if "spacy" in name else ()
        place.sucre("annotate", "--corpus", name, *parsing, *ANNOTATING["xlmr"].split())


def corpora(place: Workspace, pattern: str) -> list[str]:
    names = place.column("SELECT name FROM corpus ORDER BY id")
    return [name for name in names if re.fullmatch(pattern, name)]


def train(place: Workspace, out: Path, names: list[str], *options: str) -> Path:
    if not out.exists():
        harness.say(f"Training {out.name}")
        for name in names:
            options += "--corpus", name, "--weight", f"{name}={WEIGHTS.get(name[:2], 1)}"
        place.sucre("train", *options, "--memory", "12", "--out", out)
    return out


def f1(place: Workspace, models: dict[str, Path], *options: str) -> tuple[str, str]:
    """CoNLL F1 and its floor, of these corpora together, each decoded with its model."""
    from sucre.corpus.progress import Progress
    from sucre.db.database import Database
    from sucre.evaluation.scoring import conll_f1, no_counts
    from sucre.jobs.inputs.stored_run import StoredRun
    from sucre.jobs.score import score

    scores = []
    for corpus, model in models.items():
        run = " ".join([corpus, model.stem, *options])
        if run not in place.column("SELECT name FROM run WHERE finished"):
            place.sucre("decode", "--corpus", corpus, "--run", run, "--model", model, *options)
        with Database(str(place.db)).read() as connection:
            scores.append(score(StoredRun(connection, run, "head", False), Progress()))
    total = sum((each.total for each in scores), no_counts())
    floor = sum((each.floor for each in scores if each.floor is not None), no_counts())
    return f"{conll_f1(total):.1f}", f"{conll_f1(floor):.1f}"


def shipped(place: Workspace) -> Iterator[Row]:
    model = place.folder / SHIPPED.name
    train(place, model, corpora(place, r"../(sample|rest|spacy|\d)"), *DETECTED)
    SHIPPED.write_bytes(model.read_bytes())
    yield "trained", SHIPPED.name, "", f"{SHIPPED.stat().st_size / 1e6:.1f} MB", ""


def dev(place: Workspace) -> Iterator[Row]:
    for code, corpus in LARGE.items():
        own = f"{corpus}/train"
        if own not in corpora(place, own):
            place.sucre("load", place.data / own, "--corpus", own, *LOADING[corpus].split())
        for markables in ("gold", "detected"):
            given = "--markables", markables
            singletons = ["--no-singletons"] * (code == "de")
            model = place.model(f"{corpus}-{markables}", own, *given, *singletons)
            yield "own model", corpus, markables, *f1(place, {f"{code}/dev": model}, *given)
            if SHIPPED.exists():
                yield (
                    "multilingual",
                    corpus,
                    markables,
                    *f1(place, {f"{code}/dev": SHIPPED}, *given),
                )
    if SHIPPED.exists():
        yield (
            "multilingual",
            "gerdracor by spaCy",
            "detected",
            *f1(place, {"de/spacy-dev": SHIPPED}),
        )


def unseen(place: Workspace) -> Iterator[Row]:
    for code, corpus in (SMALL | LARGE).items():
        others = corpora(place, rf"(?!{code})../(sample|\d)")
        model = train(place, place.folder / f"without-{code}.sucre", others)
        tested = dict.fromkeys(corpora(place, rf"{code}/(dev|\d)"), model)
        yield "language left out", corpus, "gold", *f1(place, tested)


def _by_markables(place: Workspace, kind: str, code: str, models: dict[str, Path]) -> Iterator[Row]:
    yield kind, SMALL[code], "gold", *f1(place, models, "--markables", "gold")
    for zeros in ("given", "restored") if code == "cs" else ():
        yield kind, SMALL[code], f"detected, zeros {zeros}", *f1(place, models, "--zeros", zeros)


def stories(place: Workspace) -> Iterator[Row]:
    """Two models of all the languages, each without every second fold."""
    models: dict[str, Path] = {}
    for half, folds in enumerate(("02", "13")):
        seen = corpora(place, rf"../(sample|(?![{folds}])\d)")
        model = train(place, place.folder / f"half-{half}.sucre", seen, *DETECTED)
        models |= dict.fromkeys(corpora(place, rf"../[{folds}]"), model)
    for code in SMALL:
        own = {name: model for name, model in models.items() if name.startswith(code)}
        yield from _by_markables(place, "all languages", code, own)


def zeros(place: Workspace) -> Iterator[Row]:
    """Each fold is decoded by a model of the others, loaded as one corpus, with default options."""
    for code, corpus in SMALL.items():
        (file,) = files_of(place, f"{corpus}/dev")
        documents = re.split(r"(?m)^(?=# newdoc)", file.read_text("utf-8"))[1:]
        header = re.findall(r"# global.Entity.*\n", documents[0])[0]
        models = {}
        for fold in range(FOLDS[code]):
            name, path = f"{corpus}-{fold}", place.folder / f"{corpus}-{fold}.conllu"
            seen = (each for n, each in enumerate(documents) if n % FOLDS[code] != fold)
            path.write_text(header + "".join(seen), "utf-8")
            if not corpora(place, name):
                place.sucre("load", path, "--corpus", name, "--language", code)
            models[f"{code}/{fold}"] = place.model(name, name, *DETECTED * (code == "cs"))
        yield from _by_markables(place, "own model", code, models)


STEPS = {step.__name__: step for step in (shipped, dev, unseen, stories, zeros)}


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", default=list(STEPS), choices=list(STEPS))
    options = parser.parse_args()
    harness.use_one_thread()
    with harness.workspace(options) as place:
        if not place.db.exists():
            load_corpora(place)
        rows = (row for name in options.only for row in STEPS[name](place))
        harness.print_table(("Model", "Corpus", "Markables", "CoNLL F1", "Floor"), rows)


if __name__ == "__main__":
    main()
