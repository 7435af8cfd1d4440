"""The words, sentences and paragraphs of a stand-off document, as tables."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from sucre.corpus.document import NO_ROW, ZERO, Span
from sucre.corpus.table import Array, Table, group_starts, integers, missing, objects
from sucre.corpus.universal_tags import UNIVERSAL_TAGS
from sucre.formats.rows import check_sentences, on_cycles, plain_words, positions
from sucre.formats.source import Source
from sucre.formats.standoff.annotations import Annotations, Range, Token
from sucre.formats.standoff.characters import trimmed, words_in
from sucre.formats.standoff.segmentation import find_words, line_breaks, sentence_starts


class Words:
    """The file's own tokens, or else those that are found in its text.

    `markables` has the ranges of each markable. An empty range between words becomes a zero.
    """

    def __init__(
        self, source: Source, annotations: Annotations, markables: Sequence[Sequence[Range]]
    ) -> None:
        self._source, self._annotations, text = source, annotations, annotations.text
        self._tokens = self._given_tokens()
        if not self._tokens:
            cuts = (edge for ranges in markables for each in ranges for edge in each)
            self._tokens = [Token(each, 1) for each in find_words(text, cuts)]
        self._ranges = [token.range for token in self._tokens]
        self.begins = [start for start, _ in self._ranges]
        self.ends = [stop for _, stop in self._ranges]
        self._extents = [(ranges[0][0], ranges[-1][1]) for ranges in markables]
        zeros = {each[0] for each in self._extents if each[0] == each[1] and not self.find(each)}
        self._zeros = integers(sorted(zeros))
        self._places = np.searchsorted(self.begins, self._zeros)
        self.rows = np.arange(len(self)) + self._zeros.searchsorted(self.begins, "right")
        """Each token's row among the words, which include the zeros."""

    def __len__(self) -> int:
        return len(self._tokens)

    def find(self, range_: Range) -> Span | None:
        """The first and the last token that it overlaps."""
        return words_in(range_, self.begins, self.ends)

    def zero_at(self, offset: int) -> int:
        number = int(self._zeros.searchsorted(offset))
        return int(self._places[number]) + number

    def tables(self) -> tuple[Table, Table, Table]:
        """The paragraphs, sentences and words."""
        sentences, paragraphs = self._segments()
        lines = [token.line for token in self._tokens]
        check_sentences(self._source, lines, sentences, "Mark shorter sentences")
        words = self._with_zeros(self._overt_words(sentences))
        of_sentences = np.unique(paragraphs[group_starts(sentences)], return_inverse=True)[1]
        return (
            Table(int(of_sentences[-1]) + 1),
            Table(len(of_sentences), {"paragraph": of_sentences}),
            words,
        )

    def _given_tokens(self) -> list[Token]:
        """In order. The words of a contraction may share their characters, but no others may."""
        text, tokens = self._annotations.text, []
        for token in self._annotations.tokens:
            if filled := trimmed(text, *token.range):
                token.range = filled
                tokens.append(token)
        tokens.sort(key=lambda token: token.range)
        for before, after in pairwise(tokens):
            if after.range[0] < before.range[1] and after.range != before.range:
                string = text[slice(*after.range)][:40]
                raise self._source.error(after.line, f"the token '{string}' overlaps another")
        return tokens

    def _segments(self) -> tuple[Array, Array]:
        """Each token's sentence, from 0, and a number that grows with its paragraph."""
        text, annotations = self._annotations.text, self._annotations
        if annotations.sentences:
            starts = self._starts(annotations.sentences)
        else:
            depths = np.zeros(len(self) + 1, dtype=np.int64)
            for first, last in filter(None, map(self.find, self._extents)):
                depths[first + 1] += 1
                depths[last + 1] -= 1
            starts = sentence_starts(text, self._ranges, np.cumsum(depths) > 0)
        starts[0] = False
        if annotations.paragraphs:
            return np.cumsum(starts), np.cumsum(self._starts(annotations.paragraphs))
        return np.cumsum(starts), np.cumsum(line_breaks(text, self._ranges) > 1)

    def _outermost(self, ranges: Iterable[Range]) -> dict[Span, int]:
        """The tokens of the ranges that begin inside no other, each with its range's index."""
        found = [(span, row) for row, span in enumerate(map(self.find, ranges)) if span]
        outermost, end = {}, -1
        for span, row in sorted(found, key=lambda each: (each[0][0], -each[0][1])):
            if span[0] > end:
                outermost[span], end = row, span[1]
        return outermost

    def _starts(self, ranges: Iterable[Range]) -> Array:
        """Which tokens begin one of these segments, or a stretch between two."""
        starts = np.zeros(len(self) + 1, dtype=bool)
        for first, last in self._outermost(ranges):
            starts[[first, last + 1]] = True
        return starts[:-1]

    def _overt_words(self, sentences: Array) -> Table:
        text, tokens = self._annotations.text, self._tokens
        strings = (each.columns.get("string") or text[slice(*each.range)] for each in tokens)
        words = plain_words(strings, sentences)
        for name in sorted({name for each in tokens for name in each.columns} - {"string"}):
            words[name] = objects(each.columns.get(name) or None for each in tokens)
        if not UNIVERSAL_TAGS.issuperset(filter(None, words["upos"])):
            del words.columns["upos"]  # older versions of DKPro have coarse tags of their own
        words["has_lemma"] = ~missing(words["lemma"])
        words["begin_char"], words["end_char"] = integers(self.begins), integers(self.ends)
        words["space_after"] = words["end_char"] < np.append(words["begin_char"][1:], len(text) + 1)
        self._add_governors(words)
        self._add_names(words)
        self._add_multiwords(words)
        return words

    def _add_governors(self, words: Table) -> None:
        """An annotation tool allows arcs that are no tree. Their sentence is left unparsed."""
        rows, sentences = (
            {id(each): row for row, each in enumerate(self._tokens)},
            words["sentence"],
        )
        governors = integers(rows.get(id(each.governor), NO_ROW) for each in self._tokens)
        governors[governors == np.arange(len(words))] = NO_ROW  # DKPro's root governs itself
        leaving = np.flatnonzero((governors != NO_ROW) & (sentences[governors] != sentences))
        faulty = np.unique(sentences[np.append(leaving, on_cycles(governors))])
        for row in sentences.searchsorted(faulty):
            self._source.selection.remark(
                "Sentences whose dependencies are left out, since they are no tree",
                f"{self._source.path}:{self._tokens[row].line}",
            )
        unparsed = np.isin(sentences, faulty)
        words["governor"] = np.where(unparsed, NO_ROW, governors)
        if "deprel" in words:
            words["deprel"][unparsed] = None

    def _add_names(self, words: Table) -> None:
        if names := self._annotations.names:
            words["ner"] = tags = words["ner"]
            for (first, last), row in self._outermost(each for each, _ in names).items():
                tags[first : last + 1] = f"I-{names[row][1]}"
                tags[first] = f"B-{names[row][1]}"

    def _add_multiwords(self, words: Table) -> None:
        shared = [before for before, after in pairwise(self._ranges) if before == after]
        for first, last in self._outermost([*self._annotations.multiwords, *shared]):
            if first < last and words["sentence"][first] == words["sentence"][last]:
                form = " ".join(
                    self._annotations.text[self.begins[first] : self.ends[last]].split()
                )
                cells = ["-".join(map(str, words["position"][[first, last]])), form, *"_" * 7]
                misc = "_" if words["space_after"][last] else "SpaceAfter=No"
                words["multiword"] = words["multiword"]  # made if it is absent
                words["multiword"][first] = "\t".join([*cells, misc])

    def _with_zeros(self, words: Table) -> Table:
        """A zero goes with the word that it touches, or else with the word before it."""
        if not len(self._zeros):
            return words
        touches_next = np.append(self.begins, -1)[self._places] == self._zeros
        neighbours = np.where(touches_next, self._places, self._places - 1).clip(0)
        flags = np.ones(len(neighbours), dtype=bool)
        zeros = plain_words([ZERO] * len(flags), np.sort(words["sentence"][neighbours]))
        zeros = zeros.with_columns(empty=flags, begin_char=self._zeros, end_char=self._zeros)
        words["governor"] = np.append(self.rows, NO_ROW)[words["governor"]]
        order = np.insert(np.arange(len(words)), self._places, len(words) + np.arange(len(zeros)))
        words = words.followed_by(zeros).take(order)
        return words.with_columns(position=positions(words["sentence"], words["empty"]))
