"""What is known of a text before anything is linked: its names, its turns and its cast."""

from sucre.corpus.table import Array
from sucre.corpus.turns import label_key, labelled_turns
from sucre.resolver.characters.linking.linker import Options
from sucre.resolver.characters.mentions import Mentions
from sucre.resolver.characters.names.cast import Cast
from sucre.resolver.characters.names.narrator import narrator_names
from sucre.resolver.characters.names.reading import NameReader
from sucre.resolver.characters.turns import TurnFinder
from sucre.resolver.characters.vocatives import is_vocative


class Story:
    """`antecedents` are the model's own choices among the `options`."""

    def __init__(
        self, mentions: Mentions, options: list[Options], antecedents: Array, threshold: float
    ) -> None:
        self.mentions, self.options, self.threshold = mentions, options, threshold
        reader = NameReader(mentions)
        self.names = [*map(reader.of_markable, range(len(mentions)))]
        self.labelled = labelled_turns(mentions.document)
        for turn in self.labelled:
            for row in mentions.between(turn.label.start, turn.label.stop):
                self.names[row] = None
        named = [*map(bool, self.names)]
        turns = TurnFinder(mentions, named).turns()
        said = (mentions.between(turn.words.start, turn.words.stop) for turn in self.labelled)
        self.vocatives = {r for rows in said for r in rows if is_vocative(mentions, r, named[r])}
        self.vocatives.update(*(turn.vocatives for turn in turns))
        # A labelled turn that opens with a quotation mark is its speaker's, and quotes no one.
        openings = {turn.words.start for turn in self.labelled}
        self.turns = [turn for turn in turns if turn.begin not in openings]
        self.own_words = {turn.begin: turn for turn in turns if turn.begin in openings}
        parties = (each for turn in self.labelled for each in (turn.speaker, turn.addressee))
        labels = {label_key(label): label for label in parties if label}
        self.label_names = {key: reader.of_label(label) for key, label in labels.items()}
        speakers = filter(None, self.label_names.values())
        self.cast = Cast(mentions, self.names, turns, antecedents, speakers)
        self.narrator = narrator_names(mentions, self.turns, self.cast)
