"""Short texts, as most real input is: runs of whole sentences from GUM's training documents."""

import re
from pathlib import Path

WORDS = 30
"""A text takes sentences until it has so many words, which makes about 40 on average."""


def short_texts(data: Path, count: int = 2_000) -> list[str]:
    """Spread evenly over the corpus, so that every genre has its share."""
    texts = []
    for path in sorted((data / "gum/train").glob("*.conllu")):
        text = ""
        for sentence in re.findall(r"^# text = (.+)", path.read_text("utf-8"), re.MULTILINE):
            text = f"{text} {sentence}".lstrip()
            if len(text.split()) >= WORDS:
                texts.append(text)
                text = ""
    return [texts[number * len(texts) // count] for number in range(count)]
