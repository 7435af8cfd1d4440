"""Describes the public interface of whichever `sucre` is importable, and compares descriptions.

Annotations and help texts are not part of it. A parameter, argument or flag with no "default" is
required.
"""

import inspect
import json
from enum import Enum
from unittest.mock import patch

import pandas as pd
import typer.core

import sucre
from sucre.evaluation import scoring
from sucre.preprocess import detection
from tests.command_line import CommandLine
from tests.released import workspace

DOCUMENTED = {
    detection: "Conventions detect_markables",
    scoring: "Settings conll_f1 count count_entities count_pronouns pair_documents scores",
}
JSON_COMMANDS = [
    "score --run en",
    "score dev.conllu dev.conllu",
    "testbed --run detector",
    "compare en bayes",
    "ablate --corpus dev --features features/soon.fdl --classifier bayes --only distance --folds 2",
    "errors --run bayes",
    "explain --run tree --document kite --text He",
    "explain --model tree.sucre",
]


def plain(value):
    """A default as JSON, whichever type declares it."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    return value if isinstance(value, bool | int | float | None) else str(value)


def signature(function):
    parameters = {}
    listed = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    for position, each in enumerate(listed):
        about = parameters[each.name] = {}
        if each.kind <= each.VAR_POSITIONAL:
            about["position"] = position
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            about["keyword"] = True
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            about["default"] = []
        elif each.default is not each.empty:
            about["default"] = plain(each.default)
    return {"parameters": parameters}


def attributes(value):
    special = {"__enter__", "__exit__", "_repr_html_"}
    return [name for name in dir(value) if name in special or not name.startswith("_")]


def python():
    named = {f"sucre.{name}": getattr(sucre, name) for name in sucre.__all__}
    for name in attributes(sucre.Workbench):
        if not name.startswith("_") and callable(method := getattr(sucre.Workbench, name)):
            named[f"sucre.Workbench.{name}"] = method
    for module, names in DOCUMENTED.items():
        named |= {f"{module.__name__}.{name}": getattr(module, name) for name in names.split()}
    named["sucre.preprocess.detection.Conventions.parse"] = detection.Conventions.parse
    return {
        name: {"bases": [base.__name__ for base in value.__mro__]}
        if isinstance(value, type) and issubclass(value, Exception)
        else signature(value)
        for name, value in named.items()
    }


def _choices(parameter):
    # Older versions of Typer keep them in `type`.
    kind = getattr(parameter, "type_descriptor", None) or parameter.type
    listed = parameter.metavar.split("|") if "|" in (parameter.metavar or "") else ()
    return sorted(map(plain, getattr(kind, "choices", None) or listed))


def _parameter(parameter):
    about = {}
    if not parameter.required:
        default = parameter.default() if callable(parameter.default) else parameter.default
        about["default"] = None if default in ((), []) else plain(default)
    if parameter.multiple or parameter.nargs == -1:
        about["repeatable"] = True
    if variables := parameter.envvar:
        about["environment"] = [variables] if isinstance(variables, str) else list(variables)
    if choices := _choices(parameter):
        about["choices"] = choices
    return about


def command(declared):
    """Arguments go by their position and options by each spelling, as a user types them."""
    arguments = [each for each in declared.params if each.param_type_name == "argument"]
    parameters = {f"argument {n}": _parameter(each) for n, each in enumerate(arguments, 1)}
    for each in declared.params:
        if each.param_type_name == "option":
            about = {"switch": bool(each.is_flag), **_parameter(each)}
            for name in (*each.opts, *each.secondary_opts):
                in_force = each.default is (name in each.opts)
                parameters[name] = about | ({"default": in_force} if each.is_flag else {})
    return {"parameters": parameters}


def commands():
    # Caught as it starts, so that it does not matter which module holds the Typer app.
    with patch.object(typer.core.TyperGroup, "main", autospec=True) as main:
        CommandLine()("--help")
    group = main.call_args.args[0]
    return {name: command(each) for name, each in sorted(group.commands.items())}


def key_paths(value):
    """Such as "candidates[].markable.id"."""

    def below(value, path):
        if isinstance(value, dict):
            for key, item in value.items():
                yield f"{path}.{key}"
                yield from below(item, f"{path}.{key}")
        elif isinstance(value, list | tuple):
            for item in value:
                yield from below(item, f"{path}[]")

    return sorted({path.removeprefix(".") for path in below(value, "")})


def json_keys():
    run = CommandLine().ok
    return {line: key_paths(json.loads(run(line, "--json"))) for line in JSON_COMMANDS}


def shape(value):
    """What a caller can read from a returned value."""
    if isinstance(value, pd.DataFrame):
        about = {"columns": list(value.columns), "index": value.index.name}
        return about | ({"rows": sorted(value.index)} if value.index.name else {})
    if isinstance(value, dict):
        return {"frames": {k: shape(v) for k, v in value.items()}, "json": key_paths(value.json)}
    if isinstance(value, list | str):
        return {"type": type(value).__name__}
    return {"attributes": attributes(value)}


def returned():
    soon, atomic = "features/soon.fdl", "features/atomic.fdl"
    with sucre.Workbench() as bench:
        values = {
            "Workbench": bench,
            "corpora": bench.corpora(),
            "runs": bench.runs(),
            "sql": bench.sql("SELECT name, language FROM corpus"),
            "check": bench.check(soon),
            "extract": bench.extract(soon, corpus="dev"),
            "extract(level)": bench.extract(atomic, corpus="dev", level="markable"),
            "extract(show_sql)": bench.extract(soon, corpus="dev", engine="sql", show_sql=True),
            "train": bench.train(corpus="dev", features=soon, classifier="bayes", out="new.sucre"),
            "score": bench.score(run="en"),
            "chains": bench.chains(run="en"),
            "view": bench.view(run="en"),
            "testbed": bench.testbed(run="scores"),
            "compare": bench.compare("en", "bayes"),
            "ablate": bench.ablate(
                corpus="dev", features=soon, classifier="bayes", only="distance", folds=2
            ),
            "errors": bench.errors(run="bayes"),
            "explain": bench.explain(run="tree", document="kite", text="He"),
            "explain(model)": bench.explain(model="tree.sucre"),
            "store_features": bench.store_features(atomic, corpus="dev"),
            "import_features": bench.import_features("scores.csv"),
            "load": bench.load("dev.conllu", corpus="new"),
            "sucre.score": sucre.score("dev.conllu", "dev.conllu"),
            "sucre.Function": sucre.Function(len, ("text",), "number"),
        }
    return {name: shape(value) for name, value in values.items()}


def tables():
    with sucre.Workbench("empty.db") as bench:
        bench.sql("SELECT 1", write=True)
    return workspace.columns("empty.db")


def with_spacy():
    import spacy

    result = sucre.resolve("Mary said that she was tired.", model="detector.sucre")
    mention = result.chains[0][0]
    factory = spacy.blank("en").get_factory_meta("sucre")
    return {
        "resolve": shape(result),
        "mention": shape(mention) | {"fields": {k: n for n, k in enumerate(mention._fields)}},
        "factory": {
            "parameters": {k: {"default": v} for k, v in factory.default_config.items()},
            "requires": list(factory.requires),
            "assigns": list(factory.assigns),
        },
    }


# Each part is described in a folder where the workspace is unpacked and restored as sucre.db.
PARTS = {
    "python": python,
    "commands": commands,
    "returned": returned,
    "json": json_keys,
    "tables": tables,
    "spacy": with_spacy,
}


def breaks(old, new, path=""):
    """Yields each way in which `new` does more than add to `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from breaks(old[key], new[key], f"{path}/{key}")
            elif key != "choices":  # with no choices, any text is accepted
                yield f"{path}/{key} is gone"
        for key in new.keys() - old.keys():
            if path.endswith("/parameters") and "default" not in new[key]:
                yield f"{path}/{key} is new, and has no default"
            elif key == "choices":
                yield f"{path} took any text, and now has choices"
    elif isinstance(old, list) and isinstance(new, list) and not path.endswith("/default"):
        yield from (f"{path}/{item} is gone" for item in old if item not in new)
        if [item for item in new if item in old] != [item for item in old if item in new]:
            yield f"{path} is in another order"
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def as_text(value, indent=""):
    """JSON with a line for each parameter, so that it reads and diffs well."""
    line, deeper = json.dumps(value), indent + "  "
    if isinstance(value, dict) and (len(line) > 90 or "parameters" in value):
        items = (f"{deeper}{json.dumps(k)}: {as_text(v, deeper)}" for k, v in value.items())
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    if isinstance(value, list) and len(line) > 90:
        return "[\n" + ",\n".join(deeper + json.dumps(item) for item in value) + f"\n{indent}]"
    return line
