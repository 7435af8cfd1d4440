"""Lining up a response with its key: the documents by name, and the words by place."""

from collections.abc import Iterable

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.table import Array


def pair_documents(
    keys: Iterable[Document], responses: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """Each key with the response of its name, in the keys' order."""
    named_keys, named_responses = _by_name(keys, "key"), _by_name(responses, "response")
    if len(named_keys) == len(named_responses) == 1:
        # An unnamed document is named after its file, so the two names always differ.
        (key,), (response,) = named_keys.values(), named_responses.values()
        if np.array_equal(_strings(key), _strings(response)):
            return [(key, response)]
    _check_names(named_keys, named_responses)
    pairs = [(key, named_responses[name]) for name, key in named_keys.items()]
    for key, response in pairs:
        _check_words(key, response)
    return pairs


def _by_name(documents: Iterable[Document], side: str) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for document in documents:
        if document.name in named:
            raise SucreError(
                f"the {side} has two documents named '{document.name}': rename or remove one"
            )
        named[document.name] = document
    if not named:
        raise SucreError(f"the {side} has no documents")
    return named


def _check_names(keys: dict[str, Document], responses: dict[str, Document]) -> None:
    unknown = [name for name in responses if name not in keys]
    missing = [name for name in keys if name not in responses]
    if unknown:
        choices = suggest(unknown[0], missing or keys, "Documents")
        raise SucreError(f"the response's document '{unknown[0]}' is not in the key; {choices}")
    if missing:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        raise SucreError(
            f"the response lacks the key's document '{missing[0]}'{others}: "
            "give both the same documents, with or without markables"
        )


def _check_words(key: Document, response: Document) -> None:
    """CorefUD's scorer compares the words of CoNLL-U; the reference scorer reads none."""
    expected, given = _strings(key), _strings(response)
    by_string = key.features.get("format") == response.features.get("format") == "conllu"
    if len(expected) == len(given) and (not by_string or np.array_equal(expected, given)):
        return
    common = min(len(expected), len(given))
    place = int(np.append(expected[:common] != given[:common], True).argmax())
    raise SucreError(
        f"the words of document '{key.name}' do not line up: the key has "
        f"{_describe(key, place)}, and the response has {_describe(response, place)}. "
        "A response must keep the key's words"
    )


def _describe(document: Document, place: int) -> str:
    words = np.flatnonzero(~empty_nodes(document))
    if place == len(words):
        return f"only {place} words"
    word = words[place]
    return f"'{document.words['string'][word]}' in sentence {document.words['sentence'][word] + 1}"


def _strings(document: Document) -> Array:
    return document.words["string"][~empty_nodes(document)]


def empty_nodes(document: Document) -> Array:
    """Which words are empty nodes."""
    return np.asarray(document.words["empty"] == 1, dtype=bool)


def word_places(key: Document, response: Document) -> tuple[Array, Array]:
    """Number both documents' words in one sequence, which has the empty nodes of either."""
    if not (empty_nodes(key).any() or empty_nodes(response).any()):
        return np.arange(len(key.words)), np.arange(len(response.words))
    room = max(len(key.words), len(response.words)) + 1
    addresses = np.concatenate([_addresses(key, room), _addresses(response, room)])
    places = np.unique(addresses, return_inverse=True)[1]
    return places[: len(key.words)], places[len(key.words) :]


def _addresses(document: Document, room: int) -> Array:
    """A sort key for each word that places an empty node by the real word before it."""
    real = ~empty_nodes(document)
    index = np.arange(len(real))
    opens_sentence = np.diff(document.words["sentence"], prepend=-1) != 0
    anchors = np.maximum.accumulate(np.where(real | opens_sentence, index, 0))
    return (2 * np.cumsum(real) + ~real[anchors]) * room + index - anchors
