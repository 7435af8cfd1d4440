"""Accuracy on whole novels: the pronouns inside quotations, and who speaks, on PDNC."""

import csv
import re
from ast import literal_eval
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import harness

harness.use_one_thread()

import numpy as np  # noqa: E402

from sucre.corpus.document import NO_ROW, Document  # noqa: E402
from sucre.corpus.progress import Progress  # noqa: E402
from sucre.resolver.text import TextResolver  # noqa: E402
from sucre.resources import find_model  # noqa: E402

PRONOUNS = ("I, me, my, myself", "you, your, yourself", "he, him, his, she, her")
_GROUP_OF = {word: group for group in PRONOUNS for word in group.lower().split(", ")}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _folded(text: str) -> str:
    return " ".join(text.lower().split())


class Novel:
    """One folder of the Project Dialogism Novel Corpus."""

    def __init__(self, folder: Path) -> None:
        self.text = (folder / "novel_text.txt").read_text("utf-8")
        self.quotations = _rows(folder / "quotation_info.csv")
        self.character_of = {
            _folded(alias): row["Main Name"]
            for row in _rows(folder / "character_info.csv")
            for alias in [*literal_eval(row["Aliases"]), row["Main Name"]]
        }

    def named(self, name: str) -> str:
        return self.character_of.get(_folded(name), name)

    def pronouns(self) -> Iterator[tuple[str, int, str]]:
        """Each pronoun of one character: its group, where it starts, and the character.

        The corpus does not mark the first person, which is the speaker.
        """
        for quotation in self.quotations:
            for start, end in literal_eval(quotation["quoteByteSpans"]):
                for word in re.finditer(r"[^\W_]+", self.text[start:end]):
                    if _GROUP_OF.get(word[0].lower()) == PRONOUNS[0]:
                        yield PRONOUNS[0], start + word.start(), self.named(quotation["speaker"])
            spans, entities = (
                [each for part in literal_eval(quotation[column]) for each in part]
                for column in ("mentionSpansList", "mentionEntitiesList")
            )
            for (start, end), names in zip(spans, entities, strict=True):
                group = _GROUP_OF.get(self.text[start:end].lower())
                if group in PRONOUNS[1:] and len(names) == 1:
                    yield group, start, self.named(names[0])

    def characters_at(self, response: Document) -> dict[int, str | None]:
        """By head word, the character whose aliases that markable's chain holds most often."""
        markables, words = response.markables, response.words
        starts, ends = words["begin_char"][markables["begin"]], words["end_char"][markables["end"]]
        aliases = defaultdict[str, Counter[str]](Counter)
        for entity, start, end in zip(markables["entity"], starts, ends, strict=True):
            if character := self.character_of.get(_folded(self.text[start:end])):
                aliases[entity][character] += 1
        commonest = {entity: counts.most_common(1)[0][0] for entity, counts in aliases.items()}
        # Of the markables with one head, the shortest comes last.
        heads = zip(markables["head"].tolist(), markables["entity"], strict=True)
        return {head: commonest.get(entity) for head, entity in heads}

    def accuracy(self, response: Document) -> dict[str, float]:
        characters, ends = self.characters_at(response), response.words["end_char"]
        right = defaultdict(list)
        for group, start, character in self.pronouns():
            right[group].append(characters.get(int(ends.searchsorted(start, "right"))) == character)
        spoken, speakers = response.quotations, np.full(len(ends), NO_ROW)
        assert spoken is not None
        heads = np.append(response.markables["head"], NO_ROW)[spoken["speaker"]]
        for begin, end, head in zip(spoken["begin"], spoken["end"], heads, strict=True):
            speakers[begin : end + 1] = head
        for quotation in self.quotations:
            start = literal_eval(quotation["quoteByteSpans"])[0][0]
            found = characters.get(int(speakers[ends.searchsorted(start, "right")]))
            right["Speakers of quotations"].append(found == self.named(quotation["speaker"]))
        groups = [*PRONOUNS, "Speakers of quotations"]
        return {group: 100 * float(np.mean(right[group])) for group in groups}


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--model", nargs="+", default=["en", "en-vectors"])
    options = parser.parse_args()
    novels = {folder.name: Novel(folder) for folder in sorted(options.data.glob("pdnc/dev/*"))}
    for model in options.model:
        texts = [(name, novel.text) for name, novel in novels.items()]
        responses = TextResolver(find_model(model)).resolve_texts(texts, None, Progress())
        scores = [*map(Novel.accuracy, novels.values(), responses)]
        figures = {group: [each[group] for each in scores] for group in scores[0]}
        harness.print_table(
            [f"`{model}`, percent right", *novels, "Mean"],
            (
                [group, *(f"{x:.1f}" for x in [*own, np.mean(own)])]
                for group, own in figures.items()
            ),
        )


if __name__ == "__main__":
    main()
