"""The order of settling: the cast, a draft of the entities, the speakers, the final entities."""

from sucre.corpus.batch import bounds, first_rows, members, shifted
from sucre.corpus.document import Document
from sucre.corpus.links import ScoredLinks
from sucre.corpus.quotations import Speech, quotation_table
from sucre.corpus.table import Array, Table
from sucre.resolver.characters.linking.linker import Linker, Rivals, options_by_anaphor
from sucre.resolver.characters.mentions import Mentions, kinds_of
from sucre.resolver.characters.participants import Participants
from sucre.resolver.characters.settled_links import SettledLinks, settled_links
from sucre.resolver.characters.speakers.attribution import attribute
from sucre.resolver.characters.story import Story


def settle(
    document: Document, scored: ScoredLinks, antecedents: Array, threshold: float
) -> tuple[SettledLinks, Table]:
    """The links and the quotations of a document or batch. `antecedents` are the model's own."""
    firsts, kinds = first_rows(document, "markable"), kinds_of(document)
    options, by_model = options_by_anaphor(scored, firsts), shifted(antecedents, -firsts)
    edges, words = (bounds(document, level).tolist() for level in ("markable", "word"))
    entities, speeches = [], list[Speech]()
    for member, start, stop, word in zip(members(document), edges, edges[1:], words, strict=False):
        mentions = Mentions(member, kinds[start:stop])
        settled = _settle(Story(mentions, options[start:stop], by_model[start:stop], threshold))
        entities.append(settled.entities)
        speeches += (each.moved(word, start) for each in settled.speeches())
    return settled_links(entities, scored, antecedents, threshold), quotation_table(speeches)


def _settle(story: Story) -> Participants:
    participants = Participants(story, ())
    rivals = _link(story, participants)
    if story.turns:
        # Who "she said" is takes a draft; who "she" is in the quotation takes the speaker.
        said = attribute(story.mentions, story.turns, participants.entities, rivals)
        participants = Participants(story, said)
        _link(story, participants)
    return participants


def _link(story: Story, participants: Participants) -> Rivals:
    linker = Linker(
        story.cast, story.options, story.threshold, participants.entities, participants.fixed
    )
    linker.link(story.vocatives)
    return linker.rivals
