"""How many of the pronouns that resolved text replaces name the right entity, on raw text.

A replacement is right if the mention whose words are put in has the pronoun's entity in the key.
In GUM, a pronoun that is in no chain of the key counts as wrong. Everyday texts mark only a few
mentions, so only those are judged. The share replaced is of the third-person personal and
possessive pronouns that the key puts in a chain.
"""

import pickle
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import harness

harness.use_one_thread()

from training_texts import plain_text  # noqa: E402

from sucre.api.results import Mention, Resolved  # noqa: E402
from sucre.corpus.document import Document  # noqa: E402
from sucre.corpus.progress import Progress  # noqa: E402
from sucre.formats.registry import ReadOptions, read_documents  # noqa: E402
from sucre.formats.text.marked import read_marked  # noqa: E402
from sucre.formats.text.results import result_record  # noqa: E402
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline  # noqa: E402
from sucre.preprocess.annotators.spacy.text import parse_text  # noqa: E402
from sucre.preprocess.prepare import prepare  # noqa: E402
from sucre.resolver.text import TextResolver, cached_resolver  # noqa: E402

EVERYDAY = Path(__file__).with_name("everyday")
PRONOUN = re.compile(r"(?i)he|him|his|she|hers?|its?|they|them|theirs?")


class KeyMention(NamedTuple):
    start: int
    end: int
    entity: object
    head: range
    """The characters of its head; all of its characters if the key gives no head."""


class Key(NamedTuple):
    text: str
    mentions: list[KeyMention]
    is_complete: bool

    def entity_of(self, mention: Mention) -> object:
        """That of the most similar key mention with the same span or head, or None."""

        def similarity(other: KeyMention) -> float:
            starts, ends = (other.start, mention.start), (other.end, mention.end)
            return (min(ends) - max(starts)) / (max(ends) - min(starts))

        alike = (m for m in self.mentions if mention.head_start in m.head or m[:2] == mention[1:])
        best = max(alike, key=similarity, default=None)
        return best and best.entity

    def pronouns(self) -> set[int]:
        """Where each pronoun that could be replaced starts."""
        sizes = Counter(each.entity for each in self.mentions)
        chained = (each for each in self.mentions if sizes[each.entity] > 1)
        return {m.start for m in chained if PRONOUN.fullmatch(self.text, m.start, m.end)}


def gum_keys(folder: Path) -> Iterator[Key]:
    for document in read_documents([folder], ReadOptions(), harness.say):
        text, starts, ends = plain_text(prepare(document, "en"))
        columns = (document.markables[name] for name in ("begin", "end", "head"))
        mentions = [
            KeyMention(starts[begin], ends[end], entity, range(starts[head], ends[head]))
            for begin, end, head, entity in zip(*columns, document.entity_numbers(), strict=True)
        ]
        yield Key(text, mentions, True)


def everyday_keys(path: Path) -> Iterator[Key]:
    for text in read_marked([path]):
        yield Key(text.text, [KeyMention(*m, range(*m[:2])) for m in text.mentions], False)


def annotated(resolver: TextResolver, keys: list[Key], cache: Path | None) -> list[Document]:
    """The texts, parsed and with the model's vectors, which take most of the time."""
    if cache and cache.exists():
        return list(pickle.loads(cache.read_bytes()))
    nlp = load_pipeline(resolver.usual_pipeline())
    documents = [parse_text(nlp, key.text, "text", Progress()) for key in keys]
    if add_vectors := resolver.load_encoder(Progress()):
        for document in documents:
            add_vectors(document)
    if cache:
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(documents))
    return documents


def judge(key: Key, result: Resolved, show_errors: bool) -> Counter[str]:
    pronouns = key.pronouns()
    counts = Counter(pronouns=len(pronouns))
    for each in result.replacements:
        entity = result.entities[each.entity]
        anaphor = next(m for m in entity.mentions if m.start == each.start and m.end <= each.end)
        own, named = key.entity_of(anaphor), key.entity_of(entity.source)
        counts["covered"] += anaphor.kind == "pronoun" and each.start in pronouns
        if anaphor.kind == "pronoun" and (key.is_complete or None not in (own, named)):
            right = own is not None and own == named
            counts.update(replaced=1, right=right)
            if show_errors and not right:
                before = " ".join(key.text[max(0, each.start - 70) : each.start].split())
                harness.say(f"{each.confidence:.2f} {before} [{each.original} → {each.text}]")
    return counts


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", nargs="+", default=["en", "en-vectors"])
    parser.add_argument("--only", nargs="+", choices=["gum", "everyday"])
    parser.add_argument("--threshold", nargs="+", type=float, default=[], help="try these too")
    parser.add_argument("--texts", type=Path, default=EVERYDAY / "dev.txt", help="everyday ones")
    parser.add_argument("--errors", action="store_true", help="show those that are wrong")
    options = parser.parse_args()
    readers = {"gum": gum_keys(options.data / "gum/dev"), "everyday": everyday_keys(options.texts)}

    def rows(name: str) -> Iterator[list[object]]:
        keys, label = list(readers[name]), "gum" if name == "gum" else options.texts.stem
        for model in options.model:
            cache = options.work and options.work / f"{label}.{Path(model).stem}.pickle"
            documents = annotated(cached_resolver(model), keys, cache)
            for threshold in (None, *options.threshold):
                resolver, counts = cached_resolver(model).with_threshold(threshold), Counter[str]()
                for key, document in zip(keys, documents, strict=True):
                    result = Resolved.from_dict(result_record(*resolver.respond([document])))
                    counts += judge(key, result, options.errors)
                shares = ("right", "replaced"), ("covered", "pronouns")
                percents = [f"{100 * counts[a] / max(counts[b], 1):.1f}" for a, b in shares]
                setting = "default" if threshold is None else threshold
                yield [name, f"`{model}`", setting, counts["replaced"], *percents]

    header = ["Texts", "Model", "Threshold", "Pronouns replaced", "Right, %", "Share replaced, %"]
    harness.print_table(header, (row for name in options.only or readers for row in rows(name)))


if __name__ == "__main__":
    main()
