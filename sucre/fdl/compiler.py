"""Compiles a feature file to a `Program`, following its includes and collecting its errors."""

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
from sucre.fdl.errors import MAX_ERRORS, PRELUDE, FeatureError, Place, Source
from sucre.fdl.lexicons import MAX_LEXICON_BYTES, QUOTES, read_lexicon, written_in
from sucre.fdl.parser import LEXICON_HEADINGS, LEXICON_HINT, parse, place_of, unquote
from sucre.fdl.program import Admission, Feature, Program, Rule, RuleKind
from sucre.fdl.scope import LINK_VARIABLES, Definition, Scope, row_variables
from sucre.fdl.sources import locate, locate_included, locate_lexicon, read_source, read_text
from sucre.fdl.tree import LEVELS, M1, WORD, Node, Type, each, node
from sucre.resources import FEATURES_FOLDER

MAX_INCLUDE_DEPTH = 20
MAX_STATEMENTS = 2_000
RESERVED_NAMES = ("first_markable_id", "second_markable_id", "status")
"""The columns that precede the link features in extracted tables."""

_RULES = tuple(map(str, RuleKind))
_VARIABLES = LINK_VARIABLES | {
    name: row for level in LEVELS for name, row in row_variables(each(level)).items()
}


def shipped_names() -> list[str]:
    """The names of the feature sets that come with SUCRE."""
    return sorted(path.stem for path in FEATURES_FOLDER.glob("*.fdl"))


def feature_files(name: str | Path) -> list[Path]:
    """The files that compiling `name` reads: itself, its includes and their lists and tables.

    Those that do not exist are left out.
    """
    pending, found = [locate(str(name), Path())], dict[Path, Path]()
    lexicons: list[Path | None] = []
    while pending:
        if (path := pending.pop()) and path.resolve() not in found:
            found[path.resolve()] = path
            for statement in list[Any](parse(read_source(path))):
                named = statement.children[-1]
                if statement.data == "include":
                    pending.append(locate_included(unquote(named), path))
                elif statement.data == "lexicon" and named.type == "STRING":
                    lexicons.append(locate_lexicon(unquote(named), path))
    return list((found | {path.resolve(): path for path in lexicons if path}).values())


def compile_file(name: str | Path, user_columns: UserColumns | None = None) -> Program:
    """Compile a file, or a shipped feature set by its name."""
    path = locate(str(name), Path())
    if path is None:
        hint = suggest(Path(name).stem, shipped_names(), "Shipped")
        raise SucreError(f"there is no feature file '{name}'; {hint}")
    return _Compiler(user_columns, trusted=None).compile(read_source(path), path)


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
    and may name no file.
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
        text=f"{program.text}\n{added.text}\n",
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
        if value.op == "lexicon":
            rules.as_single(value)
        elif value.type.many and value.type.kind in ("number", "boolean"):
            hint = "use sum(…), mean(…), min(…), max(…) or first(…)"
        raise rules.TypeMismatchError(f"a feature cannot be {value.type}", hint)
    return value


def _check_lexicon_size(size: int, place: Place) -> None:
    if size > MAX_LEXICON_BYTES:
        cause = f"the lists and tables may hold {MAX_LEXICON_BYTES:,} bytes together"
        raise FeatureError(place, cause, "leave out the rare entries")


class _Compiler:
    """A visitor of statements: the method `_NAME` handles the rule NAME of grammar.lark."""

    def __init__(self, user_columns: UserColumns | None, trusted: Collection[str] | None) -> None:
        self.checker = Checker(Attributes(user_columns or {}), trusted)
        self.definitions = dict(_prelude())
        self.program = Program("", places=self.checker.places)
        self.errors: dict[str, None] = {}  # an ordered set of messages
        self.included: set[Path] = set()
        self.groups = [""]
        self.statements = self.lexicon_bytes = 0

    def compile(self, source: Source, path: Path | None) -> Program:
        self.program.name = source.name
        self.program.text = self._file(source, [path] if path else [])
        if self.errors:
            raise SucreError("\n\n".join(self.errors))
        self.program.definitions = self.definitions
        return self.program

    def _file(self, source: Source, chain: list[Path]) -> str:
        """Compile one file, and return its text with the files that it names written in.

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
                elif statement.data == "lexicon":
                    _, start, stop = place_of(source, statement.children[-1])
                    pieces += [source.text[done:start], self._lexicon(source, statement, chain)]
                    done = stop
                else:
                    getattr(self, f"_{statement.data}")(source, statement)
            except FeatureError as error:
                self.errors[str(error)] = None
                if len(self.errors) >= MAX_ERRORS or statement.data in ("include", "lexicon"):
                    break
        return "".join([*pieces, source.text[done:]])

    def _include(self, source: Source, statement: Any, chain: list[Path]) -> str:
        token = statement.children[0]
        name, place = unquote(token), place_of(source, token)
        self._refuse_in_model(f"include the file {name!r}")
        path = locate_included(name, chain[-1] if chain else None)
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
        return self._file(read_source(path), [*chain, path]) + "\n"

    def _refuse_in_model(self, action: str) -> None:
        if self.checker.trusted is not None:
            raise SucreError(
                f"its features would {action}, but a model must hold all their source; "
                "train it again"
            )

    def _lexicon(self, source: Source, statement: Any, chain: list[Path]) -> str:
        """Define a list or table, and return its entries as they stand in the program's text."""
        *words, name, token = statement.children
        heading, place = " ".join(words), place_of(source, token)
        if heading not in LEXICON_HEADINGS:
            cause = f"'{' '.join([*words, name])} =' is not a statement"
            hint = f"a feature is written NAME: EXPRESSION; for a word list, {LEXICON_HINT}"
            raise FeatureError(place_of(source, words[0]), cause, hint)
        if name.type != "NAME":
            raise FeatureError(place_of(source, name), "a name belongs here", LEXICON_HINT)
        if name in _VARIABLES:
            raise FeatureError(place_of(source, name), f"'{name}' is a variable", "rename it")
        if token.type == "STRING":
            entries, first_line = self._lexicon_file(unquote(token), place, chain), 1
            written = written_in(entries.text)
        elif token.endswith(f"\n{QUOTES}"):
            entries, first_line = source._replace(text=token[3:-3]), token.line
            written = str(token)
        else:
            hint = f"end them with {QUOTES} at the very start of a line"
            raise FeatureError(place, "these entries are never closed", hint)
        self.lexicon_bytes += len(written.encode())
        _check_lexicon_size(self.lexicon_bytes, place)
        if (lexicon := read_lexicon(heading, str(name), entries, first_line)) is None:
            raise FeatureError(place, f"'{name}' has no entries", "write one on each line")
        body = node("lexicon", Type("list"), value=lexicon)
        self._define(str(name), source, body)
        self._define(f"{name}()", source, body, ["key"])
        return written

    def _lexicon_file(self, name: str, place: Place, chain: list[Path]) -> Source:
        self._refuse_in_model(f"read the file {name!r}")
        path = locate_lexicon(name, chain[-1] if chain else None)
        if path is None:
            where = f"beside {chain[-1]}" if chain else "in the current folder"
            raise FeatureError(place, f"no file '{name}'", f"it is looked for {where}")
        _check_lexicon_size(path.stat().st_size, place)
        return Source(str(path), read_text(path))

    def _check(self, source: Source, body: Any, level: str, rule: Callable[[Node], Node]) -> Node:
        names = LINK_VARIABLES if level == "link" else row_variables(each(level))
        return self.checker.apply_rule(rule, body, [body], Scope(source, self.definitions, names))

    def _define(self, key: str, source: Source, body: Any, parameters: Sequence[str] = ()) -> None:
        definition = Definition(source, body, tuple(map(str, parameters)), self.definitions)
        self.definitions = {**self.definitions, key: definition}

    def _let(self, source: Source, statement: Any) -> None:
        name, parameters, body = statement.children
        params = list(parameters.children) if parameters else []
        scope = Scope(source, self.definitions, _VARIABLES, dict.fromkeys(map(str, params), M1))
        self._define(f"{name}()" if params else str(name), source, body, params)
        if not params and name in _VARIABLES:
            raise FeatureError(place_of(source, name), f"'{name}' is a variable", "rename it")
        if len(set(params)) < len(params):
            raise FeatureError(place_of(source, parameters), "a parameter is repeated", "rename it")
        (self.checker.check_names if params else self.checker.check)(body, scope)

    def _group(self, source: Source, statement: Any) -> None:
        keyword, name = statement.children
        if (keyword, name) == ("end", "group"):
            if len(self.groups) == 1:
                hint = "begin one with: group NAME"
                raise FeatureError(place_of(source, statement), "there is no group to end", hint)
            self.groups.pop()
            return
        if keyword != "group":
            hint = "a feature is written NAME: EXPRESSION, and a group as: group NAME"
            if keyword == "not":
                hint = "write ! for 'not'"
            elif keyword in LEXICON_HEADINGS:
                hint = LEXICON_HINT
            raise FeatureError(place_of(source, name), f"unexpected '{name}'", hint)
        self.groups.append(str(name))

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
        features.append(Feature(name, tree, self.groups[-1], place_of(source, body).text))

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
