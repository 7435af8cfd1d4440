"""A small document to edit, and chains written as strings."""

from hypothesis import strategies as st

from sucre.corpus.document import Document, markable_table
from sucre.corpus.mentions import Mention
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.prepare import prepare

WORDS = ["Ann", "met", "her", "old", "friend", ".", "She", "thanked", "him", "and", "left", "."]


def story():
    words = Table(len(WORDS), {"string": objects(WORDS), "sentence": integers([0] * 6 + [1] * 6)})
    sentences = Table(2, {"paragraph": integers([0, 0])})
    return prepare(Document("story", Table(1), sentences, words, markable_table([])), "en")


def numbered_from(first, mentions):
    return dict(enumerate(sorted(mentions, key=Mention.text_order), first))


def mentions(text, first=1):
    """From chains such as "0 2 | 2-4". A head is the last word, and the ids are in text order."""
    found = []
    for entity, chain in enumerate(text.split("|"), 1):
        for site in chain.split():
            begin, _, end = site.partition("-")
            found.append(Mention(((int(begin), int(end or begin)),), int(end or begin), entity))
    return numbered_from(first, found)


def written(mentions):
    """The inverse of `mentions`."""
    chains = {}
    for each in sorted(mentions, key=Mention.text_order):
        site = ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in each.spans)
        chains.setdefault(each.entity, []).append(site)
    return " | ".join(map(" ".join, chains.values()))


SITES = ["0", "2", "2-4", "3-4", "4", "6", "7", "8", "7-8", "10"]
chains = st.dictionaries(st.sampled_from(SITES), st.integers(0, 3)).map(
    lambda given: " | ".join(" ".join(s for s in given if given[s] == n) for n in range(4))
)
