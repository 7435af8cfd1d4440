"""`Resolution`: the links and the entities that were found in a document, or in a batch."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sucre.corpus.batch import Batch, bounds, first_rows, owners_of, shifted
from sucre.corpus.document import NO_ROW, Document
from sucre.corpus.links import ScoredLinks, entities_of, non_singletons
from sucre.corpus.quotations import among_kept
from sucre.corpus.renumbering import without_unused_zeros
from sucre.corpus.table import Array, Table, objects
from sucre.resolver.characters.entities import Grounds


class Resolution(NamedTuple):
    document: Document
    """With the markables that were resolved: the gold ones, or a detector's."""
    scored: ScoredLinks
    antecedents: Array
    entities: Array
    """Numbered from 0 in order of appearance; NO_ROW for a markable that the response omits."""
    quotations: Table | None = None
    """If the characters were settled."""
    grounds: Grounds | None = None
    """For the links that settling made or overruled."""

    def link_table(self, all_links: bool) -> Table:
        links, confidence = self.scored[:2]
        chosen = self.antecedents[links.second] == links.first
        table = Table(links.size, {**links._asdict(), "status": chosen, "confidence": confidence})
        return table if all_links else table.take(chosen)

    def response(self) -> Document:
        entities = objects(map(str, self.entities + 1))
        markables = self.document.markables.with_columns(entity=entities)
        response = self.document.with_markables(markables.take(kept := self.entities != NO_ROW))
        if self.quotations is not None:
            response.quotations = among_kept(self.quotations, kept)
        return without_unused_zeros(response)

    def split(self) -> list["Resolution"]:
        """That of each member of the batch, which counts its rows and entities from 0."""
        if not isinstance(batch := self.document, Batch):
            return [self]
        edges, firsts = bounds(batch, "markable"), first_rows(batch, "markable")
        earlier_entities = np.maximum.accumulate(np.append(0, self.entities + 1))[firsts]
        columns = shifted(self.antecedents, -firsts), shifted(self.entities, -earlier_entities)
        spans = [slice(*each) for each in pairwise(edges.tolist())]
        parts = ([column[span] for span in spans] for column in columns)
        settled = () if self.quotations is None else self._settled_parts(self.quotations)
        return list(map(Resolution, batch.members, self.scored.divided(edges), *parts, *settled))

    def _settled_parts(self, quotations: Table) -> tuple[list[Table], list[Grounds]]:
        words, markables = (bounds(self.document, level) for level in ("word", "markable"))
        owners = owners_of(self.document, "word")[quotations["begin"]]
        own = quotations.with_columns(
            **{name: quotations[name] - words[owners] for name in ("begin", "end")},
            **{n: shifted(quotations[n], -markables[owners]) for n in ("speaker", "addressee")},
        )
        edges = owners.searchsorted(np.arange(len(words))).tolist()
        grounds: list[Grounds] = [{} for _ in words[1:]]
        member, first = owners_of(self.document, "markable").tolist(), markables.tolist()
        for (antecedent, anaphor), ground in (self.grounds or {}).items():
            shift = first[member[anaphor]]
            grounds[member[anaphor]][antecedent - shift, anaphor - shift] = ground
        return [own.between(*each) for each in pairwise(edges)], grounds


def number_entities(antecedents: Array, keep_singleton: Array | bool) -> Array:
    """`keep_singleton` masks the markables that stay in the response even if nothing corefers."""
    firsts = entities_of(antecedents)
    kept = non_singletons(firsts) | keep_singleton
    entities = np.full(len(firsts), NO_ROW)
    entities[kept] = np.unique(firsts[kept], return_inverse=True)[1]
    return entities
