"""How each argument of the Python API appears on the command line, by its name there."""

from pathlib import Path
from typing import Any, NamedTuple

from sucre.corpus.choices import (
    DetectorName,
    Engine,
    Level,
    Markables,
    Markup,
    Match,
    Mode,
    Purpose,
    Sampling,
    Unjudged,
    Zeros,
)

FLAG = "flag"
"""The type of a boolean that has no --no- form."""


class Option(NamedTuple):
    type: Any
    help: str = ""
    """Left out where each command says something else."""
    metavar: str | None = None
    spelling: str | None = None
    """By default, the name with dashes."""
    more: dict[str, Any] = {}  # noqa: RUF012
    """Passed on to Typer."""


_IGNORED = {"hidden": True}

OPTIONS = {
    # What to work on
    "db": Option(
        str, "A SQLite file or postgresql:// URL.", "PATH_OR_URL", more={"envvar": "SUCRE_DB"}
    ),
    "corpus": Option(str, "The corpus.", "NAME"),
    "run": Option(str, "The run.", "NAME"),
    "against": Option(str, "A run to compare it with.", "RUN"),
    "document": Option(str, "Only this document.", "NAME"),
    "replace": Option(FLAG, "Take the place of one with this name."),
    # Files in and out
    "paths": Option(list[Path], "Files or folders.", "PATH..."),
    "file": Option(Path, "A CSV or Parquet file."),
    "format": Option(str, "The file format; by default, told from the file."),
    "columns": Option(str, "The names of a CoNLL-like file's columns, with commas."),
    "setting": Option(str, "Read a SemEval file's gold or predicted columns.", "gold|regular"),
    "language": Option(str, "The language, such as en or de.", "CODE"),
    "encoding": Option(str, "The text's encoding, such as cp1252; by default, UTF-8.", "NAME"),
    "relations": Option(list[str], "A type of stand-off relation that means identity.", "NAME"),
    "spans": Option(list[str], "A type or layer of stand-off spans that are markables.", "NAME"),
    "scheme": Option(str, "Its annotation scheme; by default, the corpus's name.", "NAME"),
    "unjudged": Option(Unjudged, "What its annotation leaves unmarked; by default, nothing."),
    "heads": Option(FLAG, "Write each markable's head, as head matching needs."),
    "skip_invalid": Option(FLAG, "Leave out broken mentions and bad records, and succeed."),
    "text_field": Option(str, "The field of a record's text; by default, text.", "NAME"),
    "id_field": Option(str, "The field of a record's id; by default, id.", "NAME"),
    "markup": Option(Markup, "The text's markup; by default, told from its suffix or itself."),
    "out": Option(Path),
    "as_json": Option(FLAG, "Print JSON.", spelling="--json"),
    # SQL
    "statement": Option(str, "The SQL, or - to read it from standard input."),
    "params": Option(list[str], "The value of :NAME in the SQL.", "NAME=VALUE", "--param"),
    "write": Option(FLAG, "Allow changes."),
    "as_csv": Option(FLAG, "Print CSV.", spelling="--csv"),
    # Annotation
    "pipeline": Option(str, "A spaCy pipeline, by name or folder.", "SPACY_MODEL"),
    "trees": Option(Path, "Penn trees of the same documents.", "PATH"),
    "wordnet": Option(FLAG, "Add what WordNet says of nouns."),
    "vectors": Option(str, "A Hugging Face encoder, by name or folder.", "MODEL"),
    "device": Option(
        str, "For vectors: cpu, cuda, cuda:N or mps; by default, a GPU if any.", "NAME"
    ),
    # Links and features
    "features": Option(str, "A feature file, or a shipped name such as en."),
    "purpose": Option(Purpose, "Links for training, or for decoding.", spelling="--for"),
    "window": Option(int, "How many earlier markables are candidates."),
    "admit": Option(str, "Also admit farther links that meet it.", "CONDITION"),
    "sampling": Option(Sampling, "Which links a pairwise classifier trains on."),
    "mode": Option(Mode, "Which anaphors to link."),
    "level": Option(Level, "Link features, or a level's atomic ones."),
    "engine": Option(Engine, "The back end."),
    "show_sql": Option(FLAG, "Print the query."),
    # Training
    "classifier": Option(str, "ranker, tree, bayes, svm, maxent, or an estimator's import path."),
    "param": Option(list[str], "For the classifier.", "NAME=VALUE"),
    "detector_features": Option(str, "The detector's feature file."),
    "zero_features": Option(str, "The feature file by which the detector restores zeros."),
    "seed": Option(int, "The same seed gives the same model."),
    "weight": Option(list[str], "How much a corpus counts; by default, 1.", "CORPUS=NUMBER"),
    "tune_on": Option(str, "The corpus that sets the thresholds; by default, the first.", "NAME"),
    "from_": Option(str, "Adapt this model file or shipped model.", "MODEL", "--from"),
    "memory": Option(float, "Sample to stay within this.", "GB"),
    # Decoding
    "model": Option(str, "A model file, or a shipped name such as en.", "MODEL"),
    "rules": Option(str, "A rule file or shipped name; with a model, constraints."),
    "scores": Option(Path, "An outside learner's link scores."),
    "markables": Option(Markables, "By default, as the model was trained."),
    "detector": Option(DetectorName, "By default, the model's own if it has one."),
    "zeros": Option(Zeros, "By default, they are restored in a document that has none."),
    "convention": Option(list[str], "A rule detector's switch.", "NAME"),
    "threshold": Option(float, "The least confidence that makes a link."),
    "prune": Option(bool, "Let the ranker score only the likely links."),
    "characters": Option(bool, "Settle names and speakers across each document."),
    "all_links": Option(FLAG, "Store rejected links too."),
    "trust": Option(list[str], "Let the model load this.", "NAME"),
    # Workers
    "jobs": Option(int, "Spread the documents over this many processes.", "N"),
    "scheduler": Option(str, "Spread them over this Dask scheduler's workers.", "ADDRESS"),
    # Scoring and the test-bed
    "key": Option(Path, "The gold file or folder."),
    "response": Option(Path, "Another system's output.", "PATH"),
    "gold_response": Option(Path, "That system's output on the gold markables.", "PATH"),
    "gold_corpus": Option(str, "The same documents with gold syntax.", "NAME"),
    "match": Option(Match, "How markables are paired."),
    "singletons": Option(bool, "Count entities of one markable."),
    "limit": Option(int, "How many fixed and broken links to list.", more={"min": 0}),
    "testbed": Option(bool, "Measure and chart the stages."),
    # Experiments
    "expression": Option(str, "A link feature, such as 'm1h.lemma == m2h.lemma'."),
    "count": Option(int, "How many features to propose at most.", "N"),
    "other": Option(str, "The file to hold it against."),
    "only": Option(list[str], "Measure this feature or group alone.", "NAME"),
    "each": Option(FLAG, "Leave out features one by one, not whole groups."),
    "quick": Option(FLAG, "Two folds and seeds, on a sample, with fewer trees."),
    "folds": Option(int, "By default 3, or 2 with --quick.", more={"min": 2}),
    "seeds": Option(int, "How often to repeat it; by default 3, or 2 with --quick.", "N"),
    "documents": Option(int, "Use a sample of this many.", more={"min": 2}),
    # Explanations and errors
    "markable": Option(int, "The markable's id.", "ID"),
    "text": Option(str, "…and its words."),
    "occurrence": Option(int, "Which one with these words, from 1."),
    "candidates": Option(int, "How many candidates to list."),
    "reasons": Option(int, "How many features or rules to give for each."),
    "depth": Option(int, "How many levels of a tree to describe."),
    "kind": Option(str, 'Examples of one kind, such as "false new".'),
    "form": Option(str, "Examples of a pronoun, name or noun."),
    "examples": Option(int, "How many of each kind; by default 3, or in JSON all."),
    # Accepted for scripts that pass them, and ignored
    "cache": Option(Path, more=_IGNORED),
    "no_cache": Option(FLAG, more=_IGNORED),
}
