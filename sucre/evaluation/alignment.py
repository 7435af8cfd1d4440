"""Lining up a response with its key: the documents by name, and the words by place."""

import re
from collections.abc import Iterable

import numpy as np

from sucre.corpus.document import Document
from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.table import Array
from sucre.corpus.zeros import empty_nodes

_PART = re.compile(r"(.+)_part([0-9]+)")


def pair_documents(
    keys: Iterable[Document], responses: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """Each key with the response of its name, in the keys' order."""
    named_keys, named_responses = _by_name(keys, "key"), _by_name(responses, "response")
    if named_keys.keys() != named_responses.keys():
        named_responses = _under_key_names(named_keys, named_responses)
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


def _under_key_names(
    keys: dict[str, Document], responses: dict[str, Document]
) -> dict[str, Document]:
    """The responses under their keys' names, where the two sides name documents differently."""
    e2e_keys = {_e2e_name(name): name for name in keys}
    e2e_responses = {_e2e_name(name): each for name, each in responses.items()}
    if len(e2e_keys) == len(keys) and responses.keys() <= e2e_keys.keys():
        return {e2e_keys[name]: each for name, each in responses.items()}
    if len(e2e_responses) == len(responses) and e2e_responses.keys() <= keys.keys():
        return e2e_responses
    # An unnamed document is named after its file, so the two sides' names differ.
    unnamed = any(each.features.get("unnamed") for each in (*keys.values(), *responses.values()))
    if len(keys) == len(responses) and (unnamed or len(keys) == 1):
        in_order = dict(zip(keys, responses.values(), strict=True))
        if not any(len(differing_words(keys[name], each)) for name, each in in_order.items()):
            return in_order
    return responses


def _e2e_name(name: str) -> str:
    """e2e-coref's name for a part of a CoNLL-2012 document: `story_0`, `story_1`."""
    return "_".join(found.groups()) if (found := _PART.fullmatch(name)) else f"{name}_0"


def differing_words(key: Document, response: Document) -> Array:
    """The places at which the real words differ, or only one side has any.

    A file without words reads as all `_`, which agrees with any word.
    """
    expected, given = _strings(key), _strings(response)
    common = min(len(expected), len(given))
    differs = np.arange(max(len(expected), len(given))) >= common
    if (expected != "_").any() and (given != "_").any():
        differs[:common] = expected[:common] != given[:common]
    return np.flatnonzero(differs)


def describe_difference(key: Document, response: Document, place: int) -> str:
    return f"the key has {_describe(key, place)}, and the response has {_describe(response, place)}"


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
    places = differing_words(key, response)
    by_string = key.features.get("format") == response.features.get("format") == "conllu"
    if len(places) and (by_string or len(_strings(key)) != len(_strings(response))):
        raise SucreError(
            f"the words of document '{key.name}' do not line up: "
            f"{describe_difference(key, response, int(places[0]))}. "
            "A response must keep the key's words"
        )


def _describe(document: Document, place: int) -> str:
    words = np.flatnonzero(~empty_nodes(document.words))
    if place == len(words):
        return f"only {place} words"
    word = words[place]
    return f"'{document.words['string'][word]}' in sentence {document.words['sentence'][word] + 1}"


def _strings(document: Document) -> Array:
    return document.words["string"][~empty_nodes(document.words)]


def word_places(key: Document, response: Document) -> tuple[Array, Array]:
    """Number both documents' words in one sequence, which has the empty nodes of either."""
    if not (empty_nodes(key.words).any() or empty_nodes(response.words).any()):
        return np.arange(len(key.words)), np.arange(len(response.words))
    room = max(len(key.words), len(response.words)) + 1
    addresses = np.concatenate([_addresses(key, room), _addresses(response, room)])
    places = np.unique(addresses, return_inverse=True)[1]
    return places[: len(key.words)], places[len(key.words) :]


def nearest_words(document: Document, other: Document) -> Array:
    """For each word, the same word of `other`. An empty node that it lacks gets a neighbour."""
    places, other_places = word_places(document, other)
    sentences = other.words["sentence"]
    after = np.searchsorted(other_places, places).clip(max=len(sentences) - 1)
    lacking = other_places[after] != places
    return np.asarray(after - (lacking & (sentences[after] > document.words["sentence"])))


def _addresses(document: Document, room: int) -> Array:
    """A sort key for each word that places an empty node by the real word before it."""
    real = ~empty_nodes(document.words)
    index = np.arange(len(real))
    opens_sentence = np.diff(document.words["sentence"], prepend=-1) != 0
    anchors = np.maximum.accumulate(np.where(real | opens_sentence, index, 0))
    return (2 * np.cumsum(real) + ~real[anchors]) * room + index - anchors
