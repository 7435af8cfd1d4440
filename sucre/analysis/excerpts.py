"""Short quotations of a markable, for explanations and examples."""

from collections.abc import Sequence

from sucre.corpus.document import Document, Span

CONTEXT_OF_EXAMPLES = 8
_CONTEXT_WORDS, _SHOWN_WORDS = 30, 12


def shortened(words: Sequence[str]) -> str:
    """The words, with the middle left out if they are many."""
    half = _SHOWN_WORDS // 2
    return " ".join(
        [*words[:half], "…", *words[-half:]] if len(words) > _SHOWN_WORDS + 1 else words
    )


def _quoted(document: Document, spans: Sequence[Span]) -> str:
    strings = document.words["string"]
    return " … ".join(shortened(strings[begin : end + 1].tolist()) for begin, end in spans)


def short_text(document: Document, row: int) -> str:
    """A markable's words, with the middle of a long one left out."""
    return document.zero_text(row) or _quoted(document, document.spans(row))


def in_context(document: Document, spans: Sequence[Span], reach: int) -> tuple[str, str, str]:
    """Up to `reach` words of the sentence before the spans, their own words, and those after."""
    strings, sentences = document.words["string"], document.words["sentence"]
    begin, end = spans[0][0], spans[-1][1]
    start, stop = sentences.searchsorted([sentences[begin], sentences[end] + 1])
    before = ["…"] * int(start < begin - reach) + list(strings[max(start, begin - reach) : begin])
    after = list(strings[end + 1 : min(stop, end + 1 + reach)])
    after += ["…"] * int(stop > end + 1 + reach)
    return " ".join(before), _quoted(document, spans), " ".join(after)


def context(document: Document, row: int, reach: int = _CONTEXT_WORDS) -> str:
    """The markable in brackets, with up to `reach` words of its sentence on each side."""
    before, words, after = in_context(document, document.spans(row), reach)
    return " ".join(filter(None, (before, f"[{words}]", after)))
