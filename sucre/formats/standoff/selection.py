"""Which relations mean identity and which spans are markables, with one account of all files."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from sucre.corpus.errors import SucreError, suggest
from sucre.formats.standoff.annotations import Annotations, Likelihood, Relation

NO_EFFECT = (
    "--relations and --spans have no effect here: they are for brat, xmi, webanno and mmax2."
)
_LISTED_TYPES = 24


@dataclass
class _Types:
    """The types that an option names, and how many of each were used and left out."""

    option: str
    chosen: Sequence[str]
    used: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    def takes(self, type: str, by_default: bool, count: int = 1) -> bool:
        taken = type.casefold() in map(str.casefold, self.chosen) if self.chosen else by_default
        (self.used if taken else self.left_out)[type] += count
        return taken

    def check(self) -> None:
        found = sorted({*self.used, *self.left_out})
        for name in self.chosen:
            if name.casefold() not in map(str.casefold, found):
                choices = suggest(name, found, "Types in the files")
                raise SucreError(f"{self.option}: the files have no type '{name}'; {choices}")

    def account(self, heading: str) -> str:
        left_out = f" Left out: {_listed(self.left_out)}." * bool(self.left_out)
        advice = f" Choose others with {self.option} NAME." * (not self.chosen)
        return f"{heading}: {_listed(self.used)}.{left_out}{advice}"


class Selection:
    """The user's --relations and --spans. One serves all the files of a command."""

    def __init__(self, relations: Sequence[str] = (), spans: Sequence[str] = ()) -> None:
        self._relations, self._spans = _Types("--relations", relations), _Types("--spans", spans)
        self._remarks, self._examples = Counter[str](), dict[str, str]()
        self._unread = Counter[str]()
        self._has_files = False

    def choose(self, annotations: Annotations) -> tuple[list[Hashable], list[Relation]]:
        """The keys of the spans that are markables, and the relations that mean identity."""
        self._has_files, spans = True, annotations.spans
        relations = [
            each
            for each in annotations.relations
            if self._relations.takes(each.type, each.is_identity, len(each.members) - 1)
        ]
        types: dict[Likelihood, set[str]] = {likelihood: set() for likelihood in Likelihood}
        for span in spans.values():
            types[span.likelihood].add(span.type)
        linked = {spans[key].type for each in relations for key in each.members if key in spans}
        possible = types[Likelihood.POSSIBLE]
        usual = linked or types[Likelihood.LIKELY] or (possible if len(possible) == 1 else set())
        return [
            key
            for key, span in spans.items()
            if self._spans.takes(
                span.type, span.type in usual or span.likelihood is Likelihood.ALWAYS
            )
        ], relations

    def remark(self, text: str, example: object) -> None:
        """Count something that may happen in every file. The report has it once."""
        self._remarks[text] += 1
        self._examples.setdefault(text, str(example))

    def pass_over(self, kind: str) -> None:
        """Count an annotation that is not read, such as one of brat's notes."""
        self._unread[kind] += 1

    def report(self, note: Callable[[str], None]) -> None:
        """After the last file. A chosen name that no file has is refused."""
        relations, spans = self._relations, self._spans
        if not self._has_files:
            if relations.chosen or spans.chosen:
                note(NO_EFFECT)
            return
        relations.check()
        spans.check()
        if relations.used:
            note(relations.account("Relations taken for identity"))
        elif relations.left_out:
            note(
                "No relation is known to mean identity, so each markable is an entity of its own. "
                f"The files have: {_listed(relations.left_out)}. Name those that mean identity "
                "with --relations NAME."
            )
        if spans.left_out or len(spans.used) > 1:
            note(spans.account("Spans taken for markables"))
        if self._unread:
            note(f"Not read: {_listed(self._unread)}.")
        for text, count in self._remarks.items():
            note(f"{text}: {count:,}, such as {self._examples[text]}.")


def _listed(counts: Counter[str]) -> str:
    items = [f"{name[:60]} ({count:,})" for name, count in counts.most_common(_LISTED_TYPES)]
    return (", ".join(items) or "none") + ", ..." * (len(counts) > _LISTED_TYPES)
