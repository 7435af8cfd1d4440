"""From mentions to the markables of a `Document`, and back."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.mentions import Mention
from sucre.corpus.table import Table, integers, objects
from sucre.corpus.zeros import PLACE, hosts, restored_zeros
from sucre.preprocess.heads import fill_heads
from sucre.preprocess.prepare import describe_markables
from sucre.preprocess.zeros.nodes import with_zero_nodes

_is_id = re.compile(r"\S*\d").fullmatch


def entity_name(label: str | None) -> str | None:
    """A corpus's label for an entity, unless it is a mere id, such as 7, e12 or set_3."""
    return None if not label or _is_id(label) else label


def _table(mentions: Sequence[Mention]) -> Table:
    """Until it is among the words, a zero is a markable of its host."""
    spans, heads, entities, _, given, roles = list(zip(*mentions, strict=True)) or [()] * 6
    begins, ends = integers(e[0][0] for e in spans), integers(e[-1][1] for e in spans)
    zeros, hosts = ends < begins, integers(heads)
    columns = {
        "begin": np.where(zeros, hosts, begins),
        "end": np.where(zeros, hosts, ends),
        "head": hosts,
        "entity": objects(map(str, entities)),
        "parts": objects(each if len(each) > 1 else None for each in spans),
        "head_given": np.array(given, dtype=bool),
        "syntactic_role": objects(roles),
        PLACE: np.where(zeros, begins, np.nan),
    }
    return Table(len(mentions), columns)


def document_with(key: Document, mentions: Mapping[int, Mention]) -> Document:
    """The stored document with these markables, each with its `id`, and their zeros as words."""
    markables = _table([*mentions.values()]).with_columns(id=integers(mentions))
    return with_zero_nodes(key.with_markables(markables))


def with_heads(key: Document, mentions: Iterable[Mention]) -> list[Mention]:
    mentions = list(mentions)
    if not (rows := [row for row, each in enumerate(mentions) if each.head == NO_ROW]):
        return mentions
    fill_heads(headless := key.with_markables(_table([mentions[row] for row in rows])))
    for row, head in zip(rows, headless.markables["head"].tolist(), strict=True):
        mentions[row] = mentions[row]._replace(head=head, head_given=False)
    return mentions


def markable_rows(key: Document, mentions: Sequence[Mention]) -> Table:
    """As they are stored: with their features, and with names in the column `entity`."""
    describe_markables(document := key.with_markables(_table(mentions)))
    table = document.markables
    for name in ("named_entity", "alias", "acronym", "semantic_class"):  # these are the host's
        table[name] = np.where(np.isnan(table[PLACE]), table[name], np.array(None))
    return table.with_columns(
        begin=integers(each.begin for each in mentions),
        end=integers(each.end for each in mentions),
        words=np.where(np.isnan(table[PLACE]), table["words"], 0),
        entity=objects(each.name for each in mentions),
    )


def mentions_of(document: Document, first_word_id: int) -> list[Mention]:
    """One for each markable, with the name that its label gives. The words must have their ids."""
    words, markables = document.words, document.markables
    zeros = restored_zeros(words)
    ends = words["id"] - first_word_id  # a restored zero has the id of the word before it
    begins, heads = (ends + zeros).tolist(), np.append(ends, NO_ROW)
    heads[:-1][zeros] = ends[hosts(words, np.flatnonzero(zeros))[0]]
    mentions = []
    for row, entity in enumerate(document.entity_numbers().tolist()):
        spans = tuple((begins[begin], int(ends[end])) for begin, end in document.spans(row))
        mention = Mention(
            spans,
            int(heads[markables["head"][row]]),
            entity + 1,
            entity_name(markables["entity"][row]),
            bool(markables["head_given"][row]),
        )
        role = markables["syntactic_role"][row] if mention.is_zero else None
        mentions.append(mention._replace(role=role))
    return mentions
