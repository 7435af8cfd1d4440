"""Documents from parses that are written on one line each.

A word is `string/pos/governor/deprel`, and may go on with `/feats`. Each noun or pronoun heads a
markable of its subtree, without its preposition and its copula's clause.
"""

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects
from sucre.preprocess.prepare import prepare

_IN_PHRASE = ("det", "amod", "nmod", "nmod:poss")


def parsed(*sentences):
    rows = []
    for number, sentence in enumerate(sentences):
        first = len(rows)
        for word in sentence.split():
            string, upos, governor, deprel, *feats = word.split("/")
            above = first + int(governor) - 1 if int(governor) else -1
            rows.append((string, string.lower(), upos, deprel, "|".join(feats), above, number))
    names = ("string", "lemma", "upos", "deprel", "feats", "governor", "sentence")
    words = Table(len(rows), dict(zip(names, map(objects, zip(*rows, strict=True)), strict=True)))
    words["feats"] = objects(feats or None for feats in words["feats"])
    for name in ("governor", "sentence"):
        words[name] = integers(words[name])

    def phrase(head):
        inner = (i for i, row in enumerate(rows) if row[5] == head and row[3] in _IN_PHRASE)
        return [head, *(word for each in inner for word in phrase(each))]

    heads = [i for i, row in enumerate(rows) if row[2] in ("NOUN", "PROPN", "PRON")]
    markables = markable_table(Markable(min(phrase(h)), max(phrase(h)), h) for h in heads)
    table = Table(len(sentences), {"paragraph": integers([0] * len(sentences))})
    return prepare(Document("parsed", Table(1), table, words, markables), "en")
