"""Short quotations of a markable, for explanations and examples."""

from sucre.corpus.document import Document

_CONTEXT_WORDS, _SHOWN_WORDS = 30, 12


def short_text(document: Document, row: int) -> str:
    """A markable's words, with the middle of a long one left out."""
    strings = document.words["string"]
    spans = [strings[begin : end + 1] for begin, end in document.spans(row)]
    half = _SHOWN_WORDS // 2
    return " … ".join(
        " ".join([*span[:half], "…", *span[-half:]] if len(span) > _SHOWN_WORDS + 1 else span)
        for span in spans
    )


def context(document: Document, row: int, reach: int = _CONTEXT_WORDS) -> str:
    """The markable in brackets, with up to `reach` words of its sentence on each side."""
    strings, sentences = document.words["string"], document.words["sentence"]
    begin, end = int(document.markables["begin"][row]), int(document.markables["end"][row])
    start, stop = sentences.searchsorted([sentences[begin], sentences[end] + 1])
    before = ["…"] * int(start < begin - reach) + list(strings[max(start, begin - reach) : begin])
    after = list(strings[end + 1 : min(stop, end + 1 + reach)])
    after += ["…"] * int(stop > end + 1 + reach)
    return " ".join([*before, f"[{short_text(document, row)}]", *after])
