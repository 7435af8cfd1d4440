"""Whether two names can be one person's, going by the names alone."""

from sucre.preprocess.words.lexicon import Lexicon
from sucre.resolver.characters.names.reading import Name
from sucre.resolver.characters.usage import Usage


class NameMatcher:
    def __init__(self, lexicon: Lexicon, usage: Usage) -> None:
        self._genders, self._usage = lexicon.titles, usage

    def gender(self, name: Name) -> str | None:
        """That of its title."""
        return self._genders.get(name.title or name.words[0])

    def given_names(self, word: str) -> frozenset[str]:
        """The word, and the names that it is a nickname for."""
        return self._usage.formal_names.get(word, frozenset()) | {word}

    def _same_given(self, word: str, other: str) -> bool:
        initial = min(len(word), len(other)) == 1 and word[0] == other[0]
        return initial or not self.given_names(word).isdisjoint(self.given_names(other))

    def shortens(self, name: Name, full: Name) -> bool:
        """Whether all its words are in the other name. Its first may be a nickname."""
        (first, *rest), others = name.words, full.words
        # An initial alone says too little.
        comparable = bool(rest) or min(len(first), len(others[0])) > 1
        begins = first in others or (comparable and self._same_given(first, others[0]))
        return begins and all(word in others for word in rest)

    def contradict(self, name: Name, other: Name) -> bool:
        """As Ann Lee and Bo Lee do, Mrs. Lee and Miss Lee, or Al Lee and Al Lee Jr."""
        both_full = min(len(name.words), len(other.words)) > 1
        if name.generation != other.generation and (
            both_full or (name.generation and other.generation)
        ):
            return True
        if name.title and other.title and name.title != other.title:
            # Colonel Fitzwilliam is not Mr. Fitzwilliam Darcy.
            other_surname = name.words[-1] != other.words[-1]
            if other_surname or self._titles_clash({name.title, other.title}):
                return True
        if not both_full:
            return False
        first = name.words[0] in other.words or other.words[0] in name.words
        first = first or self._same_given(name.words[0], other.words[0])
        return first != (name.words[-1] in other.words or other.words[-1] in name.words)

    def _titles_clash(self, titles: set[str]) -> bool:
        """Mrs. Forster is the wife of Colonel Forster, though Mr. Forster may be the colonel."""
        marital = titles & (self._usage.married_titles | self._usage.unmarried_titles)
        return len(marital) == 2 or any(self._genders.get(each) == "feminine" for each in marital)
