"""Compiles a feature file to a `Program`, following its includes and collecting its errors."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from sucre.corpus.columns import UserColumns
from sucre.corpus.errors import SucreError, suggest
from sucre.fdl import typing_rules as rules
from sucre.fdl.attributes import Attributes
from sucre.fdl.checker import Checker
from sucre.fdl.errors import MAX_ERRORS, PRELUDE, FeatureError, Source
from sucre.fdl.parser import parse, place_of, unquote
from sucre.fdl.program import Admission, Feature, Program, Rule, RuleKind
from sucre.fdl.scope import LINK_VARIABLES, Definition, Scope, row_variables
from sucre.fdl.tree import LEVELS, M1, WORD, Node, each
from sucre.resources import FEATURES_FOLDER

MAX_BYTES = 200_000
MAX_INCLUDE_DEPTH = 20
MAX_STATEMENTS = 2_000
RESERVED_NAMES = ("first_markable_id", "second_markable_id", "status")
"""The columns that precede the link features in extracted tables."""

_RULES = tuple(map(str, RuleKind))


def shipped_names() -> list[str]:
    """The names of the feature sets that come with SUCRE."""
    return sorted(path.stem for path in FEATURES_FOLDER.glob("*.fdl"))


def _locate(name: str, folder: Path) -> Path | None:
    """The feature file `name` or `name.fdl` in `folder`, or else among the shipped sets."""
    options = (base / file for base in (folder, FEATURES_FOLDER) for file in (name, f"{name}.fdl"))
    # Path.is_file raises on a name that is too long.
    return next((path for path in options if os.path.isfile(path)), None)  # noqa: PTH113


def _locate_included(name: str, including: Path | None) -> Path | None:
    path = _locate(name, including.parent if including else Path())
    if including and path and path.samefile(including):
        return _locate(name, FEATURES_FOLDER) or path  # your en.fdl may build on the shipped one
    return path


def _read(path: Path) -> Source:
    if path.stat().st_size > MAX_BYTES:
        raise SucreError(f"{path}: a feature file may hold {MAX_BYTES:,} bytes; split it up")
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise SucreError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise SucreError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
    is_shipped = path.parent == FEATURES_FOLDER
    return Source(path.name if is_shipped else str(path), text, is_shipped)


def feature_files(name: str | Path) -> list[Path]:
    """The files that compiling `name` reads: itself and its includes, as far as they exist."""
    pending, found = [_locate(str(name), Path())], dict[Path, Path]()
    while pending:
        if (path := pending.pop()) and path.resolve() not in found:
            found[path.resolve()] = path
            includes: list[Any] = [each for each in parse(_read(path)) if each.data == "include"]
            pending += (_locate_included(unquote(each.children[0]), path) for each in includes)
    return list(found.values())


def compile_file(name: str | Path, user_columns: UserColumns | None = None) -> Program:
    """Compile a file, or a shipped feature set by its name."""
    path = _locate(str(name), Path())
    if path is None:
        hint = suggest(Path(name).stem, shipped_names(), "Shipped")
        raise SucreError(f"there is no feature file '{name}'; {hint}")
    return _Compiler(user_columns, trusted=None).compile(_read(path), path)


def compile_shipped(name: str, user_columns: UserColumns) -> Program:
    """Compile a shipped feature set, even if the current folder has a file of its name."""
    return compile_file(FEATURES_FOLDER / f"{name}.fdl", user_columns)


def compile_text(
    text: str,
    user_columns: UserColumns | None = None,
    name: str = "text",
    trusted: Collection[str] | None = None,
) -> Program:
    """Compile source text, which error messages call `name`.

    `trusted` is None for the user's own source. For source read from a model file it is the
    packages named by --trust: the source may then call plug-in functions of those packages only,
    and may include no file.
    """
    return _Compiler(user_columns, trusted).compile(Source(name, text.removeprefix("\ufeff")), None)


def compile_after(program: Program, text: str, user_columns: UserColumns, name: str) -> Program:
    """The statements of `text` alone, which may use every name that `program` defines."""
    compiler = _Compiler(user_columns, trusted=None)
    compiler.definitions |= program.definitions
    return compiler.compile(Source(name, text), None)


def with_admission(program: Program, condition: str | None, user_columns: UserColumns) -> Program:
    """The program with the --admit option added: a condition, or a whole `admit` statement."""
    if condition is None:
        return program
    statement = condition if condition.lstrip().startswith("admit") else f"admit: {condition}"
    added = compile_text(statement, user_columns, "--admit")
    return replace(
        program,
        text=f"{program.text}\n{statement}\n",
        admissions=[*program.admissions, *added.admissions],
        places=added.places | program.places,
    )


@cache
def _prelude() -> dict[str, Definition]:
    """The functions and word attributes that prelude.fdl defines, without its private ones."""
    source = Source(PRELUDE, files("sucre.fdl").joinpath(PRELUDE).read_text("utf-8"), True)
    definitions: dict[str, Definition] = {}
    for statement in parse(source):
        head, *parameters, body = list[Any](statement.children)
        key = f"{head}()" if parameters else ".".join(head.children)
        names = tuple(str(name) for listed in parameters for name in listed.children)
        definitions[key] = Definition(source, body, names, dict(definitions))
    return {key: each for key, each in definitions.items() if key.split(".")[-1][0] != "_"}


def function_names() -> list[str]:
    """The names of all built-in functions."""
    defined = (key.removesuffix("()") for key in _prelude() if key.endswith("()"))
    return sorted([*rules.FUNCTIONS, *defined])


def _as_feature(value: Node) -> Node:
    """Typing rule: a feature is a single value. Words and sequences of strings become text."""
    if value.type == WORD or (value.type.many and value.type.kind in ("word", "text", "category")):
        return rules.as_text(value)
    if not value.type.is_value:
        hint = "read one of its attributes, or use count(…) or text(…)"
        raise rules.TypeMismatchError(f"a feature cannot be {value.type}", hint)
    return value


class _Compiler:
    """A visitor of statements: the method `_NAME` handles the rule NAME of grammar.lark."""

    def __init__(self, user_columns: UserColumns | None, trusted: Collection[str] | None) -> None:
        self.checker = Checker(Attributes(user_columns or {}), trusted)
        self.definitions = dict(_prelude())
        self.program = Program("", places=self.checker.places)
        self.errors: dict[str, None] = {}  # an ordered set of messages
        self.included: set[Path] = set()
        self.group = ""
        self.statements = 0

    def compile(self, source: Source, path: Path | None) -> Program:
        self.program.name = source.name
        self.program.text = self._file(source, [path] if path else [])
        if self.errors:
            raise SucreError("\n\n".join(self.errors))
        self.program.definitions = self.definitions
        return self.program

    def _file(self, source: Source, chain: list[Path]) -> str:
        """Compile one file, and return its text with the included files inlined.

        `chain` is the stack of files being compiled, with this one last if it has a path.
        """
        pieces, done = [], 0
        for statement in parse(source):
            self.statements += 1
            if self.statements > MAX_STATEMENTS:
                cause = f"there are over {MAX_STATEMENTS:,} statements"
                raise FeatureError(place_of(source, statement), cause, "leave some out")
            try:
                if statement.data == "include":
                    _, start, stop = place_of(source, statement)
                    pieces += [source.text[done:start], self._include(source, statement, chain)]
                    done = stop
                else:
                    getattr(self, f"_{statement.data}")(source, statement)
            except FeatureError as error:
                self.errors[str(error)] = None
                if len(self.errors) >= MAX_ERRORS or statement.data == "include":
                    break
        return "".join([*pieces, source.text[done:]])

    def _include(self, source: Source, statement: Any, chain: list[Path]) -> str:
        token = statement.children[0]
        name, place = unquote(token), place_of(source, token)
        if self.checker.trusted is not None:
            raise SucreError(
                f"its features would include the file {name!r}, but a model must hold all their "
                "source; train it again"
            )
        path = _locate_included(name, chain[-1] if chain else None)
        if path is None:
            raise FeatureError(
                place, f"no file '{name}'", suggest(name, shipped_names(), "Shipped")
            )
        if any(path.samefile(file) for file in chain):
            circle = " → ".join(file.name for file in (*chain, path))
            raise FeatureError(place, "the includes go round in a circle", circle)
        if len(chain) >= MAX_INCLUDE_DEPTH:
            cause = f"includes are nested over {MAX_INCLUDE_DEPTH} deep"
            raise FeatureError(place, cause, "include the files side by side")
        if path.resolve() in self.included:
            return ""
        self.included.add(path.resolve())
        return self._file(_read(path), [*chain, path]) + "\n"

    def _check(self, source: Source, body: Any, level: str, rule: Callable[[Node], Node]) -> Node:
        names = LINK_VARIABLES if level == "link" else row_variables(each(level))
        return self.checker.apply_rule(rule, body, [body], Scope(source, self.definitions, names))

    def _define(self, key: str, source: Source, body: Any, parameters: Sequence[str] = ()) -> None:
        definition = Definition(source, body, tuple(map(str, parameters)), self.definitions)
        self.definitions = {**self.definitions, key: definition}

    def _let(self, source: Source, statement: Any) -> None:
        name, parameters, body = statement.children
        names = dict(LINK_VARIABLES)
        for level in LEVELS:
            names |= row_variables(each(level))
        params = list(parameters.children) if parameters else []
        scope = Scope(source, self.definitions, names, dict.fromkeys(map(str, params), M1))
        self._define(f"{name}()" if params else str(name), source, body, params)
        if not params and name in names:
            raise FeatureError(place_of(source, name), f"'{name}' is a variable", "rename it")
        if len(set(params)) < len(params):
            raise FeatureError(place_of(source, parameters), "a parameter is repeated", "rename it")
        (self.checker.check_names if params else self.checker.check)(body, scope)

    def _group(self, source: Source, statement: Any) -> None:
        keyword, name = statement.children
        if keyword != "group":
            hint = "a feature is written NAME: EXPRESSION, and a group as: group NAME"
            if keyword == "not":
                hint = "write ! for 'not'"
            raise FeatureError(place_of(source, name), f"unexpected '{name}'", hint)
        self.group = str(name)

    def _feature(self, source: Source, statement: Any) -> None:
        """A link feature with no name, which is named by its position."""
        name = f"feature_{len(self.program.at('link')) + 1}"
        self._add_feature(source, "link", name, statement.children[0], statement)

    def _add_feature(self, source: Source, level: str, name: str, body: Any, heading: Any) -> None:
        features = self.program.features.setdefault(level, [])
        if any(f.name == name for f in features) or (level == "link" and name in RESERVED_NAMES):
            cause = f"there is already a {level} feature named '{name}'"
            raise FeatureError(place_of(source, heading), cause, "give it another name")
        try:
            tree = self._check(source, body, level, _as_feature)
        finally:  # defined even if faulty, so that its uses do not add an "unknown name" error
            self._define(name if level == "link" else f"{level}.{name}", source, body)
        features.append(Feature(name, tree, self.group, place_of(source, body).text))

    def _headed(self, source: Source, statement: Any) -> None:
        """`HEADING: EXPRESSION`, which is a named feature, an `admit` statement or a rule."""
        heading, body = statement.children
        words = [str(token) for token in heading.children]
        match [
            float(token) if token.type == "NUMBER" else str(token) for token in heading.children
        ]:
            case ["admit"]:
                self._admit(source, body, None)
            case ["admit", "nearest", float(count)] if count.is_integer() and 1 <= count < 1e6:
                self._admit(source, body, int(count))
            case [str(name)]:
                self._add_feature(source, "link", name, body, heading)
            case [str(level), str(name)] if level in (*LEVELS, "link"):
                self._add_feature(source, level, name, body, heading)
            case [("promote" | "demote") as kind, str(name), float(weight)] if weight < 1e15:
                self._rule(source, RuleKind(str(kind)), name, body, weight)
            case [str(kind), str(name)] if kind in _RULES:
                self._rule(source, RuleKind(kind), name, body, 1.0)
            case _:
                hint = suggest(words[0], (*LEVELS, "admit", *_RULES), "Before a name may stand")
                if words[0] == "admit":
                    hint = "write `admit:` or `admit nearest 4:`"
                cause = f"'{' '.join(words)}' is not a heading"
                raise FeatureError(place_of(source, heading), cause, hint)

    def _admit(self, source: Source, body: Any, nearest: int | None) -> None:
        condition = self._check(source, body, "link", rules.as_boolean)
        if condition.uses_entities:
            hint = "links are chosen before there are entities; use m1 and m2"
            raise FeatureError(place_of(source, body), "admit cannot use e1 or e2", hint)
        self.program.admissions.append(Admission(condition, nearest))

    def _rule(self, source: Source, kind: RuleKind, name: str, body: Any, weight: float) -> None:
        numeric = kind in (RuleKind.ORDER, RuleKind.PROMOTE, RuleKind.DEMOTE)
        tree = self._check(source, body, "link", rules.as_number if numeric else rules.as_boolean)
        self.program.rules.append(
            Rule(kind, name, tree, -weight if kind is RuleKind.DEMOTE else weight)
        )
