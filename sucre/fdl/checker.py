"""The type checker: turns an expression's parse tree into a typed tree, inlining definitions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from sucre.corpus.errors import suggest
from sucre.fdl import plugins
from sucre.fdl import typing_rules as rules
from sucre.fdl.attributes import Attributes, read_unreserved, unreserved_names
from sucre.fdl.errors import FeatureError, Place
from sucre.fdl.hints import value_hint
from sucre.fdl.lexicons import Lexicon
from sucre.fdl.morphology import UNIVERSAL_FEATURES
from sucre.fdl.parser import LEXICON_HEADINGS, LEXICON_HINT, place_of, unquote
from sucre.fdl.scope import Definition, Scope, row_variables
from sucre.fdl.tree import (
    BOOLEAN,
    CATEGORY,
    LEVELS,
    MAX_NUMBER,
    Node,
    Type,
    constant,
    each,
    node,
    variable,
)

MAX_DEPTH = 100
MAX_SIZE = 20_000


class Checker:
    """A visitor of parse trees: the method `_NAME` handles the rule NAME of grammar.lark.

    `trusted` limits the plug-in functions that may be imported: see `compiler.compile_text`.
    """

    def __init__(self, attributes: Attributes, trusted: Collection[str] | None) -> None:
        self.attributes, self.trusted = attributes, trusted
        self.places: dict[Node, dict[Place, None]] = {}
        self._inlined: dict[object, Node] = {}
        self._depth = self._steps = 0

    def check_names(self, body: Any, scope: Scope) -> None:
        """Check that the names in a `let` function exist. Its types are checked at each call."""
        known = {"true", "false", *scope.arguments, *scope.variables, *scope.definitions}
        layers = {id(tree.children[1]) for tree in body.iter_subtrees() if _is_layered(tree)}
        for tree in body.iter_subtrees_topdown():
            name = tree.children[0]
            if tree.data == "call":
                self._function(name, scope)
            elif tree.data != "name" or id(tree) in layers:
                continue
            elif name not in known and not self.attributes.categories(name):
                raise self._unknown_name(tree, scope)

    def check(self, tree: Any, scope: Scope) -> Node:
        """The typed tree of an expression, unless it exceeds the limits on depth and size."""
        self._steps = self._steps + 1 if self._depth else 0
        self._depth += 1
        try:
            over_limit = self._depth > MAX_DEPTH or self._steps > 2 * MAX_SIZE
            checked = None if over_limit else getattr(self, f"_{tree.data}")(tree, scope)
        finally:
            self._depth -= 1
        if checked is None or checked.depth > MAX_DEPTH or checked.size > MAX_SIZE:
            cause = f"the expression is over {MAX_DEPTH} levels deep or {MAX_SIZE:,} terms long"
            raise self._error(tree, scope, cause, "split it into several features")
        self._record(checked, tree, scope)
        return checked

    def _record(self, checked: Node, tree: Any, scope: Scope) -> None:
        if not scope.source.is_shipped:
            self.places.setdefault(checked, {})[place_of(scope.source, tree)] = None

    def apply_rule(
        self, rule: Callable[..., Node], tree: Any, parts: Sequence[Any], scope: Scope
    ) -> Node:
        """Check the operands `parts` and apply a typing rule, underlining any type error."""
        operands = [self.check(part, scope) for part in parts]
        try:
            return rule(*operands)
        except rules.TypeMismatchError as error:
            pairs = zip(parts, operands, strict=True)
            blamed = next((part for part, operand in pairs if error.blames(operand)), tree)
            raise self._error(blamed, scope, error.cause, error.hint) from None

    @staticmethod
    def _error(part: Any, scope: Scope, cause: str, hint: str) -> FeatureError:
        return FeatureError(place_of(scope.source, part), cause, hint)

    def _number(self, tree: Any, scope: Scope) -> Node:
        value = float(tree.children[0])
        if value > MAX_NUMBER or 0 < value < 1 / MAX_NUMBER:
            raise self._error(tree, scope, "the number is out of range", "use 1e-15 to 1e15")
        return constant(value)

    def _string(self, tree: Any, scope: Scope) -> Node:
        return constant(unquote(tree.children[0]))

    def _bracketed(self, tree: Any, scope: Scope) -> Node:
        return self.check(tree.children[0], scope)

    def _list(self, tree: Any, scope: Scope) -> Node:
        return self.apply_rule(rules.constant_list, tree, tree.children, scope)

    def _connective(self, op: str, tree: Any, scope: Scope) -> Node:
        def rule(*operands: Node) -> Node:
            return node(op, BOOLEAN, *map(rules.as_boolean, operands))

        return self.apply_rule(rule, tree, tree.children, scope)

    def _conjunction(self, tree: Any, scope: Scope) -> Node:
        return self._connective("and", tree, scope)

    def _disjunction(self, tree: Any, scope: Scope) -> Node:
        return self._connective("or", tree, scope)

    def _not_(self, tree: Any, scope: Scope) -> Node:
        return self._connective("not", tree, scope)

    def _negative(self, tree: Any, scope: Scope) -> Node:
        def rule(operand: Node) -> Node:
            if operand.op == "constant" and isinstance(operand.value, float):
                return constant(0.0 - operand.value)
            return rules.binary("-", constant(0.0), operand)

        return self.apply_rule(rule, tree, tree.children[1:], scope)

    def _binary(self, tree: Any, scope: Scope) -> Node:
        left, operator, right = tree.children
        return self.apply_rule(partial(rules.binary, operator), tree, (left, right), scope)

    def _member(self, tree: Any, scope: Scope) -> Node:
        return self.apply_rule(rules.member, tree, tree.children, scope)

    def _conditional(self, tree: Any, scope: Scope) -> Node:
        parts = [child for child in tree.children if child is not None]
        return self.apply_rule(rules.conditional, tree, parts, scope)

    def _filter(self, tree: Any, scope: Scope) -> Node:
        if _is_layered(tree):
            (subject, name), layer = tree.children[0].children, tree.children[1].children[0]
            if rules.is_feats(feats := self.check(subject, scope)):
                return self._morphology(feats, f"{name}[{layer}]", tree, scope)
        sequence = self.apply_rule(rules.as_sequence, tree, tree.children[:1], scope)
        if sequence.type.kind not in LEVELS:
            hint = "filter first, as in m1a[w.pos == pos.N].lemma"
            raise self._error(tree, scope, "only words and markables can be filtered", hint)
        item, condition = self._for_each(sequence, rules.as_boolean, tree, scope)
        return node("filter", sequence.type, sequence, condition, value=item)

    def _projection(self, tree: Any, scope: Scope) -> Node:
        sequence = self.apply_rule(rules.as_sequence, tree, tree.children[:1], scope)
        if sequence.type.kind not in LEVELS:
            cause = "only words and markables can stand before .(…)"
            raise self._error(tree, scope, cause, "write it as in m1a.(length(w.lemma))")
        item, body = self._for_each(sequence, rules.as_single, tree, scope)
        return node("map", body.type._replace(many=True), sequence, body, value=item)

    def _for_each(
        self, sequence: Node, rule: Callable[[Node], Node], tree: Any, scope: Scope
    ) -> tuple[str, Node]:
        """The variable that stands for each item, and the tree's second part in terms of it."""
        name = f"item{scope.filter_depth}"
        variables = {**scope.variables, **row_variables(variable(name, sequence.type.item))}
        inner = replace(scope, variables=variables, filter_depth=scope.filter_depth + 1)
        return name, self.apply_rule(rule, tree, tree.children[1:], inner)

    def _morphology(self, feats: Node, name: str, tree: Any, scope: Scope) -> Node:
        # Only the warnings see this node. They have the features that the database holds.
        self._record(node("feature_name", CATEGORY, value=name), tree, scope)
        return rules.morphology(feats, name)

    def _name(self, tree: Any, scope: Scope) -> Node:
        name = str(tree.children[0])
        if found := scope.arguments.get(name) or scope.variables.get(name):
            return found
        if definition := scope.definitions.get(name):
            return self._inline(definition, scope.variables, (), scope)
        if name in ("true", "false"):
            return constant(name == "true")
        raise self._unknown_name(tree, scope)

    def _unknown_name(self, tree: Any, scope: Scope) -> FeatureError:
        name = str(tree.children[0])
        if name in self.attributes.columns["word"]:
            hint = f"name the word, as in {'m1h' if 'm1h' in scope.variables else 'w'}.{name}"
        elif name in rules.FUNCTIONS or f"{name}()" in scope.definitions:
            hint = f"it is a function: write {name}(…)"
        else:
            defined = filter(str.isidentifier, scope.definitions)
            hint = suggest(name, [*scope.arguments, *scope.variables, *defined], "Names here")
        return self._error(tree, scope, f"unknown name '{name}'", hint)

    def _attribute(self, tree: Any, scope: Scope) -> Node:
        subject, name = tree.children
        if subject.data == "name" and (value := self._category_value(tree, scope)):
            return value

        def read(row: Node) -> Node:
            if rules.is_feats(row):
                return self._morphology(row, str(name), name, scope)
            if row.type.many:
                return rules.map_items(row, read)
            table = row.value if row.op == "lexicon" else None
            if isinstance(table, Lexicon) and table.kind == "category":
                return constant(str(name))
            level = row.type.kind
            if level not in self.attributes.columns:
                raise rules.TypeMismatchError(f"{row.type} has no attributes", f"remove .{name}")
            if found := self._read(row, str(name), scope):
                return found
            raise self._error(
                name, scope, f"a {level} has no '{name}'", self._attribute_hint(level, name, scope)
            )

        return self.apply_rule(read, tree, [subject], scope)

    def _read(self, row: Node, name: str, scope: Scope) -> Node | None:
        """An atomic feature hides a column, which hides an unreserved attribute."""
        definition = scope.definitions.get(f"{row.type.kind}.{name}")
        if definition and not definition.source.is_prelude:
            return self._inline(definition, row_variables(row), (), scope)
        column, built_in = self.attributes.read(row, name), read_unreserved(row, name)
        if column and not (scope.source.is_prelude and (definition or built_in)):
            return column
        if definition is None:
            return built_in
        body = _prelude_attribute(definition)
        if body.type.many:
            return self._inline(definition, row_variables(row), (), scope)
        return node("per_word", body.type, row, value=body)

    def _attribute_names(self, level: str, scope: Scope) -> list[str]:
        defined = [key.split(".")[1] for key in scope.definitions if key.startswith(f"{level}.")]
        built_in = [
            name for name in defined if scope.definitions[f"{level}.{name}"].source.is_prelude
        ]
        own = [name for name in defined if name not in built_in]
        return [*own, *self.attributes.names(level), *unreserved_names(level), *built_in]

    def _attribute_hint(self, level: str, name: str, scope: Scope) -> str:
        if level == "markable" and name in self._attribute_names("word", scope):
            return f"did you mean its head's? Write m1h.{name} or m1.head.{name}"
        if level in ("word", "markable") and name in UNIVERSAL_FEATURES:
            own = f", or m1h.{name.lower()}" * (name.lower() in self.attributes.columns["word"])
            return f"it is a morphological feature: write m1h.feats.{name}{own}"
        return suggest(name, self._attribute_names(level, scope), "It has")

    def _category_value(self, tree: Any, scope: Scope) -> Node | None:
        """The constant for `pos.N` or `f0.N`, or None if no category is named before the dot."""
        name, value = str(tree.children[0].children[0]), tree.children[1]
        if name in scope.arguments or name in scope.variables:
            return None
        columns = self.attributes.categories(name)
        if not columns:
            return None
        lists = [column.type.category.values for column in columns if column.type.category]
        values = [value for listed in lists for value in listed]
        if all(lists) and value not in values:
            hint = value_hint(name, value, values)
            raise self._error(value, scope, f"'{name}' has no value '{value}'", hint)
        # Only the warnings see this node. They have the database's values of an open category.
        self._record(node("category_value", CATEGORY, *columns, value=str(value)), tree, scope)
        return constant(str(value))

    def _call(self, tree: Any, scope: Scope) -> Node:
        name, *parts = tree.children
        arity, rule = self._function(name, scope)
        if name in rules.EXTREMES and len(parts) == 1 and not _is_users(name, scope):
            arity, rule = rules.EXTREMES[name]
        if len(parts) != arity:
            cause = f"'{name}' takes {arity} argument{'s' * (arity != 1)}, not {len(parts)}"
            raise self._error(tree, scope, cause, f"write {name}({', '.join('abcdefgh'[:arity])})")
        try:
            return self.apply_rule(rule, tree, parts, scope)
        except FeatureError as error:
            if not error.place.source.is_prelude or scope.source.is_prelude:
                raise
            raise self._error(tree, scope, f"in {name}: {error.cause}", error.hint) from None

    def _function(self, name: Any, scope: Scope) -> tuple[int, Callable[..., Node]]:
        """A function's arity and typing rule. A `let` hides a built-in, which hides a plug-in."""
        if not self._yields_to_plugin(name, scope):
            if definition := scope.definitions.get(f"{name}()"):
                arity = len(definition.parameters)
                return arity, lambda *args: self._inline(definition, scope.variables, args, scope)
            if name in rules.FUNCTIONS:
                return rules.FUNCTIONS[name]
        if scope.source.is_prelude:
            return rules.PRELUDE_FUNCTIONS[name]
        if function := plugins.load_function(str(name), self.trusted):

            def rule(*args: Node) -> Node:
                typed = zip(function.arguments, args, strict=True)
                coerced = (rules.COERCIONS[kind](arg) for kind, arg in typed)
                return node("python", Type(function.result), *coerced, value=(str(name), function))

            return len(function.arguments), rule
        defined = [key.removesuffix("()") for key in scope.definitions if key.endswith("()")]
        known = sorted([*rules.FUNCTIONS, *defined, *self._plugin_names])
        hint = LEXICON_HINT if name in LEXICON_HEADINGS else suggest(name, known, "Functions")
        raise self._error(name, scope, f"unknown function '{name}'", hint)

    def _yields_to_plugin(self, name: str, scope: Scope) -> bool:
        if name not in plugins.UNRESERVED_FUNCTIONS or scope.source.is_prelude:
            return False
        return not _is_users(name, scope) and name in self._plugin_names

    @cached_property
    def _plugin_names(self) -> list[str]:
        return plugins.installed_names()

    def _inline(
        self,
        definition: Definition,
        variables: Mapping[str, Node],
        args: tuple[Node, ...],
        scope: Scope,
    ) -> Node:
        """The typed tree of a definition's body, with `args` for its parameters."""
        if isinstance(body := definition.body, Node) and isinstance(body.value, Lexicon):
            return rules.look_up(body.value, *args) if args else body
        # Memoised: a chain of definitions that each use the previous one twice is exponential.
        key = definition, args, tuple(variables.values()), scope.filter_depth
        if key not in self._inlined:
            arguments = dict(zip(definition.parameters, args, strict=True))
            inner = Scope(
                definition.source, definition.earlier, variables, arguments, scope.filter_depth
            )
            self._inlined[key] = self.check(definition.body, inner)
        return self._inlined[key]


def _is_users(function: str, scope: Scope) -> bool:
    definition = scope.definitions.get(f"{function}()")
    return definition is not None and not definition.source.is_prelude


def _is_layered(tree: Any) -> bool:
    """Whether it has the form of `x.feats.Number[psor]`, which parses as a filter."""
    if tree.data != "filter" or [part.data for part in tree.children] != ["attribute", "name"]:
        return False
    subject = tree.children[0].children[0]
    return bool(subject.data == "attribute" and subject.children[1] == "feats")


@cache
def _prelude_attribute(definition: Definition) -> Node:
    """Checked apart, so that it does not count towards the limits of an expression that uses it."""
    scope = Scope(definition.source, definition.earlier, row_variables(each("word")))
    return Checker(Attributes({}), trusted=()).check(definition.body, scope)
