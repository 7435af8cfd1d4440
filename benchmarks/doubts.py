"""How many of a run's errors lie in the fifth of its decisions that "next doubt" visits first.

A decision is a markable of the response with its link, or a markable that the model proposes and
the response lacks. Then an annotator is simulated, who visits that many and knows the gold.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

import harness

harness.use_one_thread()

from sucre.analysis.decisions import Decisions  # noqa: E402
from sucre.corpus.document import NO_ROW, Document  # noqa: E402
from sucre.corpus.mentions import Mention  # noqa: E402
from sucre.corpus.progress import Progress  # noqa: E402
from sucre.correction.differences import find_differences  # noqa: E402
from sucre.correction.documents import document_with  # noqa: E402
from sucre.correction.doubts import Advice, Doubt  # noqa: E402
from sucre.correction.edits import Edits  # noqa: E402
from sucre.correction.scores import detect, rescore_links, score_links  # noqa: E402
from sucre.db.annotations import Place, fetch_mentions  # noqa: E402
from sucre.db.database import Database  # noqa: E402
from sucre.evaluation import scoring  # noqa: E402
from sucre.jobs.inputs.resolver import reopen_resolver  # noqa: E402
from sucre.jobs.inputs.stored_run import StoredRun  # noqa: E402
from sucre.resolver.resolver import Resolver  # noqa: E402

SHARE = 0.2

Mentions = dict[int, Mention]


def wrong(doubts: list[Doubt], decisions: Decisions) -> list[bool]:
    """Whether `sucre errors` has an error for each decision."""
    ids, errors = decisions.response.markables["id"], decisions.errors
    own = {ids[each.response] for each in errors if each.response != NO_ROW}
    missed = {decisions.key.spans(each.key) for each in errors if each.response == NO_ROW}
    return [e.markable in own if e.markable else e.mention.spans in missed for e in doubts]


def corrected(key: Document, mentions: Mentions, gold: Mentions, doubt: Doubt) -> Mentions:
    """With the gold's decision on this one markable: on its words, and then on its entity."""
    head, ids = doubt.mention.head, count(max(mentions, default=0) + 1)
    for _ in range(2):
        here = (
            each
            for each in find_differences(mentions, gold)
            if (each.ours == doubt.markable if doubt.markable else not each.ours)
            and (each.ours or gold[each.theirs or 0].head == head)
        )
        if (difference := next(here, None)) is None:
            break
        edited = Edits(key, mentions).settle(difference, gold)
        known = {each.site: number for number, each in mentions.items()}
        ordered = sorted(edited.mentions, key=Mention.text_order)
        mentions = {known.get(each.site) or next(ids): each for each in ordered}
        now = next((n for n, each in mentions.items() if each.site == edited.decided[0]), NO_ROW)
        doubt = doubt._replace(markable=now)
    return mentions


def simulate(
    resolver: Resolver,
    key: Document,
    mentions: Mentions,
    gold: Mentions,
    choose: Callable[[list[Doubt]], Doubt],
) -> Mentions:
    """The chains after a fifth of the decisions, with the doubts worked out anew for each."""
    detection, checked = detect(resolver, key), set[str]()
    scores = score_links(resolver, key, mentions, detection)
    for _ in range(round(SHARE * len(Advice(detection, scores).doubts()))):
        doubt = choose(Advice(detection, scores).doubts(checked))
        before, mentions = mentions, corrected(key, mentions, gold, doubt)
        checked |= {doubt.mention.site} | {mentions[e].site for e in mentions.keys() - before}
        scores = rescore_links(resolver, key, mentions, detection, scores)
    return mentions


def measure(run: StoredRun) -> list[str]:
    connection, figures = run.corpus.connection, Counter[str]()
    opened = reopen_resolver(run.corpus, run.spec, (), Progress())
    choices: dict[str, Callable[[list[Doubt]], Doubt]]
    choices = {"doubt": lambda doubts: doubts[0], "random": random.Random(0).choice}
    counts = {name: scoring.no_counts() for name in ("run", *choices)}
    for key in map(opened.fetcher(connection).document, run.document_ids()):
        mentions, gold = (fetch_mentions(connection, Place.of(key), e) for e in (run.row, None))
        detection = detect(opened.resolver, key)
        doubts = Advice(detection, score_links(opened.resolver, key, mentions, detection)).doubts()
        errors = wrong(doubts, decisions := run.decisions(key.features["id"]))
        first = round(SHARE * len(errors))
        figures.update(decisions=len(errors), wrong=sum(errors), found=sum(errors[:first]))
        figures.update(most=min(first, sum(errors)), errors=len(decisions.errors))
        for name in counts:
            after = mentions
            if name in choices:
                after = simulate(opened.resolver, key, mentions, gold, choices[name])
            counts[name] += scoring.count(key, document_with(key, after), run.settings)
    return [
        *(f"{figures[name]:,}" for name in ("decisions", "wrong")),
        *(f"{figures[name] / figures['wrong']:.0%}" for name in ("found", "most")),
        f"{figures['errors'] - figures['wrong']:,}",
        *(f"{scoring.conll_f1(each):.1f}" for each in counts.values()),
    ]


def rows(place: harness.Workspace, corpus: str, models: list[str]) -> Iterator[list[str]]:
    place.sucre("annotate", "--corpus", place.corpus(corpus), "--pipeline", "en_core_web_sm")
    for model in models:
        for markables in ("gold", "detected"):
            options = "--model", model, "--markables", markables, "--replace"
            place.sucre("decode", "--corpus", corpus, "--run", "doubted", *options)
            with Database(str(place.db)).read() as connection:
                yield [model, markables, *measure(StoredRun(connection, "doubted"))]


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--corpus", default="gum/dev")
    parser.add_argument("--models", nargs="+", default=["en"])
    options = parser.parse_args()
    header = ["Model", "Markables", "Decisions", "Wrong", "In the fifth", "At most", "Unproposed"]
    header += "CoNLL F1", "After the doubts", "After a random fifth"
    with harness.workspace(options) as place:
        harness.print_table(header, rows(place, options.corpus, options.models))


if __name__ == "__main__":
    main()
