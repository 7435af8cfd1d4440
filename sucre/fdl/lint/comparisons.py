"""Finds the comparisons in a user's source that never hold.

They are warnings and not errors, since a corpus may have labels of its own, and since a model holds
its source and must go on opening.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from sucre.corpus.errors import suggest
from sucre.corpus.progress import Progress
from sucre.fdl.errors import MAX_ERRORS, FeatureError, Place
from sucre.fdl.hints import value_hint
from sucre.fdl.lexicons import Lexicon
from sucre.fdl.lint.values import (
    Basis,
    StoredValues,
    Values,
    difference_bounds,
    string_function,
    string_values,
    union,
)
from sucre.fdl.morphology import UNIVERSAL_FEATURES, feature_names
from sucre.fdl.program import Program
from sucre.fdl.tree import BOOLEAN, Node, constant, node, origin, walk


class FeatureWarning(NamedTuple):
    place: Place
    cause: str
    hint: str
    is_mistake: bool
    """Whether it is wrong for any corpus, as far as can be told, and not only for this one."""

    def __str__(self) -> str:
        return str(FeatureError(self.place, f"warning: {self.cause}", self.hint))


def find_warnings(program: Program, stored: StoredValues = lambda *_: ()) -> list[FeatureWarning]:
    """One for each place at most, in the order of the source, but with the mistakes first."""
    linter = _Linter(program.places, cache(stored))
    found = {each.place: each for tree in walk(program.places) for each in linter.check(tree)}
    return sorted(found.values(), key=lambda each: (not each.is_mistake, each.place))


def note_warnings(warnings: Sequence[FeatureWarning], progress: Progress) -> None:
    for warning in warnings[:MAX_ERRORS]:
        progress.note(f"{warning}\n")
    if len(warnings) > MAX_ERRORS:
        progress.note(f"Those are the first {MAX_ERRORS} of {len(warnings)} warnings.")


def _is_near(value: str, other: str) -> bool:
    return OSA.distance(value.lower(), other.lower()) <= (2 if len(value) > 6 else len(value) > 2)


class _Linter:
    def __init__(self, places: dict[Node, dict[Place, None]], stored: StoredValues) -> None:
        self._places, self._stored = places, stored

    def check(self, tree: Any) -> Iterator[FeatureWarning]:
        if tree.op == "category_value":
            values = union(string_values(column, self._stored) for column in tree.args)
            yield from self._unknown_values(tree, values, [tree.value])
        elif tree.op == "feature_name":
            yield from self._unknown_feature(tree, tree.value)
        elif tree.op == "has_value" and tree.args[0].op == "constant":
            yield from self._one_of_several(tree, *tree.args)
        elif tree.op in ("is_key", "look_up"):
            yield from self._keys_in_other_case(tree, tree.value)
        elif tree.op == "and":
            yield from self._contradictions(tree)
        elif tree.op == "one_of" and tree.args[0].type.is_string:
            yield from self._constants(tree, tree.args[0], tree.value)
        elif tree.op in ("equal", "member", "overlap", "less", "at_most"):
            yield from self._comparison(tree, *tree.args)

    def _comparison(self, tree: Node, left: Node, right: Node) -> Iterator[FeatureWarning]:
        if left.op == right.op == "constant":  # as when a function's argument chooses a branch
            return
        if left is right:
            yield from self._warn(tree, "both sides are the same", "did you mean m1 and m2?", False)
        elif not left.type.item.is_string:
            least, greatest = difference_bounds(left, right)
            if least > 0 or {"less": least == 0, "equal": greatest < 0}.get(tree.op):
                hint = "m1 comes before m2, counts begin at 0, and a person is 1, 2 or 3"
                yield from self._warn(
                    tree, "this comparison always gives the same answer", hint, True
                )
        elif "constant" in (left.op, right.op):
            value, other = (left, right) if left.op == "constant" else (right, left)
            yield from self._constants(tree, other, [str(value.value)])
        else:
            ours, theirs = (string_values(side, self._stored) for side in (left, right))
            if ours and theirs and not {*ours.strings} & {*theirs.strings}:
                certain = min(ours.basis, theirs.basis) > Basis.STORED
                cause = f"the two sides have no {'' if certain else 'stored '}value in common"
                hint = f"{ours.describe('the left')}, but {theirs.describe('the right')}"
                yield from self._warn(tree, cause, hint, certain)

    def _constants(self, tree: Node, other: Node, given: Sequence[str]) -> Iterator[FeatureWarning]:
        """The strings that `other` is compared with."""
        if other.op == "constant":
            return
        yield from self._unknown_values(tree, string_values(other, self._stored), given)
        if function := string_function(made := origin(other)):
            for value in (value for value in given if function(value) != value):
                cause, hint = (
                    f"{made.op}(…) never gives '{value}'",
                    f'did you mean "{function(value)}"?',
                )
                yield from self._warn(tree, cause, hint, True, value)

    def _unknown_values(
        self, tree: Node, values: Values | None, given: Sequence[str]
    ) -> Iterator[FeatureWarning]:
        if values is None:
            return
        known, basis, column = values
        unknown = [value for value in given if value not in known]
        for value in unknown:
            near = any(_is_near(value, other) for other in known)
            # A list may name one thing in several schemes, and UD lets a corpus add subtypes.
            excused = len(unknown) < len(given) or value.partition(":")[0] in known
            if basis is not Basis.CLOSED and excused and not near:
                continue
            subject = f"'{column}'" if column else "the other side"
            cause = {
                Basis.CLOSED: f"{subject} is never '{value}'",
                Basis.STANDARD: f"{subject} has no standard or stored value '{value}'",
                Basis.STORED: f"{subject} has no stored value '{value}'",
            }[basis]
            misspelt = near and not values.may_be_of_other_scheme(value)
            certain = basis is Basis.CLOSED or (basis is Basis.STANDARD and misspelt)
            hint = suggest(value, known, "Values")
            if column in ("case", "upos"):
                hint = value_hint(column, value, known)
            yield from self._warn(tree, cause, hint, certain, value)

    def _unknown_feature(self, tree: Node, name: str) -> Iterator[FeatureWarning]:
        stored = self._stored("word", "feats")
        known = sorted({each for feats in stored for each in feature_names(str(feats))})
        if name in known:
            return
        plain = name.partition("[")[0]
        misspelt = plain not in UNIVERSAL_FEATURES and any(
            _is_near(plain, other) for other in UNIVERSAL_FEATURES
        )
        if known or misspelt:
            cause = f"'feats' has no {'standard or ' * misspelt}stored feature '{name}'"
            names = dict.fromkeys([*known, *UNIVERSAL_FEATURES * misspelt])
            yield from self._warn(tree, cause, suggest(name, names, "Features"), misspelt)

    def _one_of_several(self, tree: Node, value: Node, feature: Node) -> Iterator[FeatureWarning]:
        """`"Rel" in w.feats.PronType`, which a stored `Int,Rel` meets."""
        if values := string_values(feature, self._stored):
            single = sorted({part for each in values.strings for part in each.split(",")})
            values = values._replace(strings=tuple(single))
            yield from self._unknown_values(tree, values, [str(value.value)])

    def _keys_in_other_case(self, tree: Node, lexicon: Lexicon) -> Iterator[FeatureWarning]:
        if origin(tree.args[0]).op == "lower":
            keys = lexicon.entries
            if lost := next((key for key in keys if key.lower() not in keys), None):
                cause = f"lower(…) never gives '{lost}', which is a key of '{lexicon.name}'"
                yield from self._warn(tree, cause, "write the keys in lower case", False)

    def _contradictions(self, tree: Node) -> Iterator[FeatureWarning]:
        required: dict[Node, Node] = {}
        for part in tree.args:
            if part.op == "equal" and part.args[0].op != "constant" == part.args[1].op:
                subject, value = part.args
                if required.setdefault(subject, value) is not value:
                    cause = "this asks for two values of one thing, so it never holds"
                    yield from self._warn(tree, cause, "for either, write || or `in`", True)

    def _warn(
        self, tree: Node, cause: str, hint: str, is_mistake: bool, value: str | None = None
    ) -> Iterator[FeatureWarning]:
        """Underlines the string `value`, or else the tree. Nothing if the user wrote neither."""
        written = self._places.get(tree) or self._places.get(node("not", BOOLEAN, tree), {})
        outer = list(written)[:1]  # the later ones are names for it
        values = [] if value is None else list(self._places.get(constant(value), ()))
        inside = [
            each
            for each in values
            for source, start, stop in outer
            if each.source == source and start <= each.start < stop
        ]
        for place in (inside or values or outer)[:1]:
            yield FeatureWarning(place, cause, hint, is_mistake)
