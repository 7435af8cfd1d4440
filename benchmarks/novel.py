"""The long document, and whether its characters keep their chains from end to end."""

import json
import re
from pathlib import Path

CHARACTERS = ("Mr. Bennet", "Bingley", "Jane", "Lydia")
"""Those whom both the first chapter and the last call by the same name."""


def opening_chapters(data: Path, share: float) -> str:
    """The whole chapters that come nearest to this share of the novel."""
    text = next((data / "novel").glob("*.txt")).read_text("utf-8")
    ends = [found.start() for found in re.finditer(r"\nChapter \d+\s", text)] + [len(text)]
    return text[: min(ends, key=lambda end: abs(end - share * len(text)))]


def rejoined_characters(jsonlines: str) -> dict[str, bool]:
    """Whether each one's first naming in the last chapter joins one in the first chapter."""
    record = json.loads(jsonlines)
    words = [word for sentence in record["sentences"] for word in sentence]
    starts = [i for i, word in enumerate(words) if word == "Chapter" and words[i + 1].isdecimal()]
    first, last = range(starts[1] if starts[1:] else len(words)), range(starts[-1], len(words))
    entity_ending_at = {
        end: entity
        for _, end, entity in sorted(
            (begin, end, entity)
            for entity, spans in enumerate(record["clusters"])
            for begin, end in spans
        )
    }  # of the markables that end at a word, the shortest comes last

    def entities(name: list[str], chapter: range) -> list[int | None]:
        """Of each naming. After "Miss" or "Mrs.", the name may be someone else's."""
        return [
            entity_ending_at.get(begin + len(name) - 1)
            for begin in chapter
            if words[begin : begin + len(name)] == name and words[begin - 1] not in ("Miss", "Mrs.")
        ]

    namings = {
        name: (entities(name.split(), first), entities(name.split(), last)) for name in CHARACTERS
    }
    return {
        name: late[0] is not None and late[0] in early
        for name, (early, late) in namings.items()
        if early and late
    }
