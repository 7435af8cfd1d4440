"""Convert a parser's dependency trees to Universal Dependencies, by tree-rewriting rules.

A file in data/schemes lists the steps for one label scheme. A step names an action and a condition
on the words, and takes one pass over them. docs/languages.md describes both.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from typing import Any, TypeAlias

from sucre.corpus.document import NO_ROW
from sucre.preprocess import resources

Step: TypeAlias = dict[str, Any]
Condition: TypeAlias = dict[str, Any]


class Forest:
    """The mutable dependency trees of some sentences, and their word columns as lists."""

    def __init__(self, governors: list[int], columns: dict[str, list[Any]]) -> None:
        self.governors, self.columns, self.labels = governors, columns, columns["deprel"]
        self.rows = range(len(governors))
        self._dependents = defaultdict[int, set[int]](set)  # the roots are those of NO_ROW
        for word, governor in enumerate(governors):
            self._dependents[governor].add(word)

    def dependents(self, word: int) -> list[int]:
        return sorted(self._dependents.get(word, ()))

    def attach(self, word: int, governor: int, label: str | None = None) -> None:
        self._dependents[self.governors[word]].remove(word)
        self._dependents[governor].add(word)
        self.governors[word] = governor
        self.labels[word] = label or self.labels[word]

    def promote(self, word: int, heir: int, label: str, keeps: Collection[str] = ()) -> None:
        """Put `heir` in the place of `word`, which then depends on it by `label`.

        The other dependents of `word` move to `heir`, except those whose label is in `keeps`.
        """
        self.attach(heir, self.governors[word], self.labels[word])
        for dependent in self.dependents(word):
            if self.labels[dependent] not in keeps:
                self.attach(dependent, heir)
        self.attach(word, heir, label)

    def top_down(self, words: Iterable[int]) -> list[int]:
        """These words, each after its ancestors."""
        order = self.dependents(NO_ROW)
        for word in order:
            order += self._dependents.get(word, ())
        return list(filter(set(words).__contains__, order))

    def select(self, condition: Condition, among: Iterable[int] | None = None) -> list[int]:
        """The words that pass every test of the condition."""
        words = list(self.rows if among is None else among)
        for test, wanted in condition.items():
            words = self._passing(words, test, wanted)
        return words

    def _passing(self, words: list[int], test: str, wanted: Any) -> list[int]:
        governors = self.governors
        if test == "governor":
            above = set(self.select(wanted, {governors[word] for word in words} - {NO_ROW}))
            return [word for word in words if governors[word] in above]
        if test == "has":
            below = (each for word in words for each in self._dependents.get(word, ()))
            above = {governors[each] for each in self.select(wanted, below)}
            return [word for word in words if word in above]
        if test == "unless":
            excluded = set(self.select(wanted, words))
            return [word for word in words if word not in excluded]
        if test == "side":
            return [word for word in words if (word < governors[word]) == (wanted == "left")]
        column, values = self.columns[test], _values(wanted)
        return [word for word in words if column[word] in values]


@cache
def _values(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _set(forest: Forest, step: Step) -> None:
    """Set columns of the words. `feats` are merged into their own, and `Case=` removes one."""
    words = forest.select(step["where"])
    for name, value in step["to"].items():
        column = forest.columns[name]
        for word in words:
            column[word] = _with_features(column[word], value) if name == "feats" else value


@lru_cache(maxsize=4096)
def _with_features(old: str | None, new: str) -> str | None:
    by_name = {item.partition("=")[0]: item for item in f"{old or ''}|{new}".split("|") if item}
    kept = (item for item in by_name.values() if not item.endswith("="))
    return "|".join(sorted(kept, key=str.lower)) or None


def _rename(forest: Forest, step: Step) -> None:
    forest.labels[:] = map(step["to"].get, forest.labels, forest.labels)


def _invert(forest: Forest, step: Step) -> None:
    """Swap a word with one of its dependents, as UD puts a noun above its preposition."""
    for word in reversed(forest.top_down(forest.select(step["where"]))):
        if heirs := forest.select(step["heir"], forest.dependents(word)):
            heir = heirs[-1 if step.get("last") else 0]
            forest.promote(word, heir, step["becomes"], step.get("keeps", "").split())


def _lift(forest: Forest, step: Step) -> None:
    """Attach a word to its grandparent, so that a chain of conjuncts depends on the first."""
    for word in forest.top_down(forest.select(step["where"])):
        if (above := forest.governors[forest.governors[word]]) != NO_ROW:
            forest.attach(word, above)


def _pass_on(forest: Forest, step: Step) -> None:
    """Attach words to the sibling that follows them, as UD does a conjunction to its conjunct."""
    movers, sisters = set(forest.select(step["where"])), set(forest.select(step["sister"]))
    for governor in {forest.governors[sister] for sister in sisters} - {NO_ROW}:
        target = None
        for word in reversed(forest.dependents(governor)):
            if target is not None and word in movers and word > governor:
                forest.attach(word, target)
            else:
                target = word if word in sisters else None


def _flatten(forest: Forest, step: Step) -> None:
    """Make the first word of a head-final name the head of all the others, as in UD's `flat`."""
    parts, done = set(forest.select(step["parts"])), set[int]()
    for last in reversed(forest.select(step["where"])):
        first = last
        while last not in done and first - 1 in parts:
            if not first <= forest.governors[first - 1] <= last:
                break
            first -= 1
        if first == last:
            continue
        done.update(range(first, last))
        forest.attach(first, last)
        forest.promote(last, first, step["becomes"])
        for word in range(first + 1, last):
            forest.attach(word, first, step["becomes"])
            for dependent in forest.dependents(word):
                forest.attach(dependent, first)


def _punctuate(forest: Forest, step: Step) -> None:
    """Attach a mark to the phrase that it sets off, as UD does a comma to the clause after it.

    From the word on each side of the mark, go up while the governor is on that side too, and take
    the lower of the two. A word whose label is in `leaves` takes no mark.
    """
    governors, leaves = forest.governors, step["leaves"].split()
    marks = {word for word in forest.select(step["where"]) if governors[word] != NO_ROW}
    for mark in forest.top_down(marks):
        for dependent in forest.dependents(mark):
            forest.attach(dependent, governors[mark])
    roots, depths = list(forest.rows), [0] * len(governors)
    for word in forest.top_down(forest.rows):
        if (above := governors[word]) != NO_ROW:
            roots[word], depths[word] = roots[above], depths[above] + 1
    words = [word for word in forest.rows if word not in marks]
    for mark in marks:
        place = bisect(words, mark)
        hosts = []
        for word in reversed(words[max(place - 1, 0) : place + 1]):
            left = word < mark
            while (above := governors[word]) != NO_ROW and (above < mark) == left:
                word = above
            if roots[word] == roots[mark]:
                hosts.append(above if forest.labels[word] in leaves else word)
        forest.attach(mark, max(hosts, key=depths.__getitem__, default=roots[mark]))


ACTIONS: dict[str, Callable[[Forest, Step], None]] = {
    "set": _set,
    "rename": _rename,
    "invert": _invert,
    "lift": _lift,
    "pass_on": _pass_on,
    "flatten": _flatten,
    "punctuate": _punctuate,
}


def scheme_of(labels: Collection[str]) -> str | None:
    """The file in data/schemes for a parser with these labels; None if they are UD's already."""
    for name in resources.names("schemes"):
        if not set(resources.load("schemes", name)["recognized_by"].split()).isdisjoint(labels):
            return name
    return None


def convert(forest: Forest, scheme: str | None) -> None:
    for step in resources.load("schemes", scheme)["steps"] if scheme else ():
        ACTIONS[step["do"]](forest, step)
