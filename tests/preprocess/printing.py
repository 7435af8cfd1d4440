"""A document's columns as short strings, to compare with expected ones."""

from sucre.corpus.document import NO_ROW


def last_word(document, names="pos type person number gender"):
    return " ".join(str(document.words[name][-1]) for name in names.split())


def links(document):
    words = document.words
    return " ".join(
        f"{word}:{relation}" + ("" if governor == NO_ROW else f":{words['string'][governor]}")
        for word, relation, governor in zip(
            words["string"], words["deprel"], words["governor"], strict=True
        )
    )
