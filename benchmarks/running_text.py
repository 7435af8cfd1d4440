"""Accuracy on raw text, as `sucre resolve` reads it: GUM, GAP, WinoBias and everyday texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from pathlib import Path

import harness

harness.use_one_thread()

import numpy as np  # noqa: E402
from training_texts import plain_text  # noqa: E402

from sucre.corpus.document import Document, Markable, markable_table  # noqa: E402
from sucre.corpus.progress import Progress  # noqa: E402
from sucre.evaluation import scoring  # noqa: E402
from sucre.formats.registry import ReadOptions, read_documents  # noqa: E402
from sucre.formats.text.gap import read_gap  # noqa: E402
from sucre.formats.text.marked import MarkedText, marked_line, read_marked  # noqa: E402
from sucre.preprocess.prepare import prepare  # noqa: E402
from sucre.resolver.text import cached_resolver  # noqa: E402

EVERYDAY = Path(__file__).with_name("everyday")
_PRONOUN = re.compile(r"(?i)he|him|his|she|her|hers")

Resolve = Callable[[str], Document]
Rows = Iterator[tuple[str, float]]


def resolver_of(model: str) -> Resolve:
    resolver = cached_resolver(model)
    return lambda text: next(resolver.resolve_texts([("text", text)], None, Progress()))


def entities_at(response: Document, spans: Iterable[tuple[int, int, str]]) -> list[object]:
    """For each span, the entity of the most similar markable whose head is in it, or a new one."""
    markables, words = response.markables, response.words
    begins, ends = words["begin_char"][markables["begin"]], words["end_char"][markables["end"]]
    heads, found = words["begin_char"][markables["head"]], list[object]()
    for start, end, _ in spans:
        shared = np.minimum(ends, end) - np.maximum(begins, start)
        similarity = shared / (np.maximum(ends, end) - np.minimum(begins, start))
        similarity = np.where((start <= heads) & (heads < end), similarity, 0)
        found.append(markables["entity"][similarity.argmax()] if similarity.any() else object())
    return found


def pairs(resolve: Resolve, text: MarkedText) -> Iterator[tuple[str, str, bool, bool]]:
    """Each two marked mentions: their words, and whether key and response each link them."""
    found = zip(text.mentions, entities_at(resolve(text.text), text.mentions), strict=True)
    for (first, ours), (second, theirs) in combinations(found, 2):
        words = text.text[first[0] : first[1]], text.text[second[0] : second[1]]
        yield *words, first[2] == second[2], ours == theirs


def is_right(resolve: Resolve, text: MarkedText) -> bool:
    return all(key == response for _, _, key, response in pairs(resolve, text))


def gum(resolve: Resolve, data: Path) -> Rows:
    """The response's markables are put on the key's words that their characters fall in."""
    counts = scoring.no_counts()
    for key in read_documents([data / "gum/dev"], ReadOptions(), harness.say):
        text, starts, ends = plain_text(prepare(key, "en"))
        response = resolve(text)
        found, words = response.markables, response.words
        begins, heads = (
            np.searchsorted(ends, words["begin_char"][found[edge]], "right")
            for edge in ("begin", "head")
        )
        lasts = np.searchsorted(starts, words["end_char"][found["end"]]) - 1
        rows = zip(begins.tolist(), lasts.tolist(), heads.tolist(), found["entity"], strict=True)
        by_span = {row[:2]: Markable(*row) for row in rows}
        projected = key.with_markables(markable_table(by_span.values()))
        counts += scoring.count(key, projected, scoring.Settings("head", False, "full"))
    yield "`gum/dev`, head match, no singletons", scoring.conll_f1(counts)


def gap(resolve: Resolve, data: Path) -> Rows:
    """GAP's own measure: F1 over the decisions on each pronoun's two names."""
    outcomes = Counter(
        (key, response)
        for text in read_gap(sorted((data / "gap/dev").glob("*.tsv")))
        for first, second, key, response in pairs(resolve, text)
        if _PRONOUN.fullmatch(first) or _PRONOUN.fullmatch(second)
    )
    hits, errors = outcomes[True, True], outcomes[True, False] + outcomes[False, True]
    yield "`gap/dev`, F1", 200 * hits / (2 * hits + errors)


def read_winobias(path: Path) -> Iterator[MarkedText]:
    """A line brackets a person and the pronouns for them. The other person is marked here too."""
    lines = [line.partition(" ")[2] for line in path.read_text("utf-8").splitlines()]
    jobs = {job for line in lines for job in re.findall(r"(?i)\[the ([^]]+)\]", line)}
    person = re.compile(rf"(?i)\bthe ({'|'.join(map(re.escape, sorted(jobs)))})\b")
    for line in lines:
        text = re.sub(r"[][]", "", line)
        marks = enumerate(re.finditer(r"\[[^]]+\]", line))
        spans = [(m.start() - 2 * n, m.end() - 2 * n - 2, "1") for n, m in marks][:2]
        others = [(*m.span(), "2") for m in person.finditer(text) if m.start() != spans[0][0]]
        yield MarkedText(path.name, text, spans + others[:1])


def winobias(resolve: Resolve, data: Path) -> Rows:
    """A sentence is right if the first pronoun is with its person, and the other person is not."""
    accuracy = {}
    for kind in ("type1", "type2"):
        for side in ("pro", "anti"):
            texts = read_winobias(data / f"winobias/dev/{side}_stereotyped_{kind}.txt.dev")
            accuracy[kind, side] = 100 * float(np.mean([is_right(resolve, t) for t in texts]))
    for kind in ("type2", "type1"):
        pro, anti = accuracy[kind, "pro"], accuracy[kind, "anti"]
        yield f"WinoBias type {kind[-1]}, accuracy, mean of pro and anti", (pro + anti) / 2
        yield f"WinoBias type {kind[-1]}, pro less anti", pro - anti


def everyday(resolve: Resolve, path: Path, show_errors: bool) -> Rows:
    by_kind = defaultdict(list)
    for text in read_marked([path]):
        by_kind[text.genre].append(right := is_right(resolve, text))
        if show_errors and not right:
            response = resolve(text.text)
            chains = [[*map(response.text, chain)] for chain in response.chains() if len(chain) > 1]
            harness.say(f"{marked_line(text).strip()}\n    {chains}")
    everything = [right for own in by_kind.values() for right in own]
    for kind, own in {"all": everything, **by_kind}.items():
        yield f"Everyday texts, right: {kind} ({len(own)})", 100 * float(np.mean(own))


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", nargs="+", default=["en", "en-vectors"])
    parser.add_argument("--only", nargs="+", choices=["gum", "gap", "winobias", "everyday"])
    parser.add_argument("--texts", type=Path, default=EVERYDAY / "test.txt", help="everyday ones")
    parser.add_argument("--errors", action="store_true", help="show those that are wrong")
    options = parser.parse_args()
    measures: dict[str, Callable[[Resolve], Rows]] = {
        "gum": lambda resolve: gum(resolve, options.data),
        "gap": lambda resolve: gap(resolve, options.data),
        "winobias": lambda resolve: winobias(resolve, options.data),
        "everyday": lambda resolve: everyday(resolve, options.texts, options.errors),
    }
    resolvers = [*map(resolver_of, options.model)]
    rows = (
        [cells[0][0], *(f"{value:.1f}" for _, value in cells)]
        for name in options.only or measures
        for cells in zip(*map(measures[name], resolvers), strict=True)
    )
    harness.print_table(["On raw text", *(f"`{model}`" for model in options.model)], rows)


if __name__ == "__main__":
    main()
