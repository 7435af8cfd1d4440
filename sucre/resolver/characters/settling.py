"""The order of settling: the cast, a draft of the entities, the speakers, the final entities."""

from sucre.corpus.document import Document
from sucre.corpus.links import ScoredLinks
from sucre.corpus.quotations import quotation_table
from sucre.corpus.table import Array, Table
from sucre.resolver.characters.linking.linker import Linker, Rivals
from sucre.resolver.characters.participants import Participants
from sucre.resolver.characters.settled_links import SettledLinks, settled_links
from sucre.resolver.characters.speakers.attribution import attribute
from sucre.resolver.characters.story import Story


def settle(
    document: Document, scored: ScoredLinks, antecedents: Array, threshold: float
) -> tuple[SettledLinks, Table]:
    """The links and the quotations. `antecedents` are the model's own choices."""
    story = Story(document, scored, antecedents, threshold)
    participants = Participants(story, ())
    rivals = _link(story, participants)
    if story.turns:
        # Who "she said" is takes a draft; who "she" is in the quotation takes the speaker.
        said = attribute(story.mentions, story.turns, participants.entities, rivals)
        participants = Participants(story, said)
        _link(story, participants)
    links = settled_links(participants.entities, scored, antecedents, threshold)
    return links, quotation_table(participants.speeches())


def _link(story: Story, participants: Participants) -> Rivals:
    linker = Linker(
        story.cast, story.options, story.threshold, participants.entities, participants.fixed
    )
    linker.link(story.vocatives)
    return linker.rivals
